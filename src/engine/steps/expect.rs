//! `expect` and `serviceProviderExpect`: one look at a check.

use crate::engine::conclusion::{Basis, Conclusion, StepEnd};
use crate::engine::evaluation::Evaluation;
use crate::engine::observer::{Observer, View};
use crate::model::Address;
use crate::scenario::Check;
use crate::target::{Fault, Target};

pub async fn expect(
    observer: &mut Observer<impl Target>,
    check: &Check<Address>,
) -> Result<StepEnd, Fault> {
    let evaluation = observer.evaluate(check, View::Held).await?;
    let basis = basis_of(&evaluation, observer, check).await;
    Ok(StepEnd {
        conclusion: Conclusion::Checked(evaluation),
        basis,
    })
}

/// Says whether a check was judged on held values, and whether the true ones would have decided it
/// the other way. Only on a stepped clock is the drive sure to have arrived, so that this can be
/// told.
pub async fn basis_of(
    evaluation: &Evaluation,
    observer: &mut Observer<impl Target>,
    check: &Check<Address>,
) -> Basis {
    if !observer.is_holding() {
        return Basis::True;
    }

    if observer.target.is_stepped()
        && let Ok(truth) = observer.evaluate(check, View::True).await
        && truth.holds() != evaluation.holds()
    {
        return Basis::Racy {
            held: evaluation.seen.clone(),
            truth: truth.seen,
        };
    }
    Basis::Held
}
