//! The procedural macro behind toolgate's validated_tool!.
