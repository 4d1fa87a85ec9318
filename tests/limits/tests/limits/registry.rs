//! A registry that is fed schemas without end.

use std::ops::Range;

use serde_json::json;
use toolgate::{Catalog, Error, Registry};

use crate::{Budget, HEAP, confined};

/// Sends the schemas of `range` through `registry` from four threads. Every third one is refused.
fn feed(registry: &Registry, range: Range<usize>) {
    let send = |index: usize| match index % 3 {
        0 => assert!(matches!(
            registry.validate(&json!(1), &json!({ "$ref": format!("#{index}") })),
            Err(Error::Schema(_))
        )),
        _ => assert_eq!(registry.validate(&json!(index), &json!({ "minimum": index })), Ok(())),
    };
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let indices = range.clone().skip(thread).step_by(4);
            scope.spawn(move || indices.for_each(send));
        }
    });
}

#[test]
fn memory_stays_flat_over_100_000_schemas() {
    confined(Budget { steps: 2_500_000, megabytes: 3_000 }, || {
        let (registry, at_first) = (Registry::new(&Catalog::EMPTY, 256), HEAP.allocated());
        feed(&registry, 0..5000);
        let when_full = HEAP.allocated() - at_first;
        feed(&registry, 5000..100_000);
        let at_last = HEAP.allocated() - at_first;
        assert!(at_last < when_full + when_full / 2, "{when_full} bytes grew to {at_last}");
        assert!((1..=256).contains(&registry.cached()));
    });
}
