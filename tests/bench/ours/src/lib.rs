//! Every set as a toolgate catalog, in the corpus's order.

include!(concat!(env!("OUT_DIR"), "/sets.rs"));

toolgate::validated_tool! {
    #[formats(assertion)]
    pub static WITH_FORMATS = include("formats.json");
}
