//! What the gate tells `tracing`.

use crate::{Fault, Rejection, Repair};

pub(crate) fn rejection(rejection: &Rejection) {
    let (kind, enforced) = (rejection.fault.kind(), rejection.enforced);
    if rejection.fault.is_callers() || rejection.fault == Fault::UnknownTask {
        tracing::warn!(kind, enforced, "{rejection}");
    } else {
        tracing::error!(kind, enforced, "{rejection}");
    }
}

pub(crate) fn repair(repair: &Repair) {
    tracing::info!(kind = Repair::KIND, enforced = repair.enforced, "{repair}");
}
