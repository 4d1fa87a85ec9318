//! Builds a number from facts.

use serde_json::Value;
use toolgate_core::number::Num;
use toolgate_core::program::NumberCheck;

use super::term::{Form, Term};
use super::{Answer, Solver, Spent};

/// What the facts say, apart from whether the bounds themselves are allowed.
struct Demands {
    lower: Num,
    upper: Num,
    divisors: Vec<Num>,
    non_divisors: Vec<Num>,
    /// How many numbers are excluded one by one.
    excluded: usize,
}

impl Solver<'_> {
    pub(super) fn number(&mut self, facts: &[Term]) -> Result<Answer, Spent> {
        let demands = self.number_demands(facts);
        let Demands { lower, upper, .. } = demands;
        if lower >= upper {
            return Ok(self.first_holding(facts, [to_value(lower)])?.unwrap_or(Answer::Empty));
        }
        if demands.divisors.iter().any(|&divisor| demands.excludes_multiples_of(divisor)) {
            return Ok(Answer::Empty);
        }
        let divisors = demands.divisors.iter().filter_map(|&divisor| Spacing::of(divisor));
        // The multiples of any one divisor include the common ones.
        if let Some(step) = divisors.reduce(|all, next| all.common_multiple(next).unwrap_or(all)) {
            match self.multiples(step, &demands, facts)? {
                Answer::Unsure => {}
                answer => return Ok(answer),
            }
        } else {
            for step in (0..12).map(|places| Spacing { digits: 1, exponent: -places }) {
                if let found @ Answer::Found(_) = self.multiples(step, &demands, facts)? {
                    return Ok(found);
                }
            }
        }
        let (low, high) = (approximate(lower), approximate(upper));
        let near = [low * 2.0, high * 2.0, low.midpoint(high), low.next_up(), high.next_down()];
        let guesses = [lower, upper].into_iter().chain(near.map(Num::Float)).map(to_value);
        Ok(self.first_holding(facts, guesses.filter(Value::is_number))?.unwrap_or(Answer::Unsure))
    }

    fn number_demands(&self, facts: &[Term]) -> Demands {
        use NumberCheck::{ExclusiveMaximum, ExclusiveMinimum, Maximum, Minimum, MultipleOf};
        let mut demands = Demands {
            lower: Num::Float(f64::NEG_INFINITY),
            upper: Num::Float(f64::INFINITY),
            divisors: Vec::new(),
            non_divisors: Vec::new(),
            excluded: 0,
        };
        for &fact in facts {
            match (self.terms.form(fact), fact.is_positive()) {
                (Form::Number(Minimum(bound) | ExclusiveMinimum(bound)), true)
                | (Form::Number(Maximum(bound) | ExclusiveMaximum(bound)), false) => {
                    demands.lower = demands.lower.max(bound);
                }
                (Form::Number(Maximum(bound) | ExclusiveMaximum(bound)), true)
                | (Form::Number(Minimum(bound) | ExclusiveMinimum(bound)), false) => {
                    demands.upper = demands.upper.min(bound);
                }
                (Form::Number(MultipleOf(divisor)), true) => demands.divisors.push(divisor),
                (Form::Number(MultipleOf(divisor)), false) => demands.non_divisors.push(divisor),
                (Form::Whole, true) => demands.divisors.push(Num::Int(1)),
                (Form::Whole, false) => demands.non_divisors.push(Num::Int(1)),
                (Form::Numbers(all), _) => demands.excluded += all.len(),
                _ => {}
            }
        }
        demands
    }

    /// Tries the multiples of `step`, outwards from the end of the range that is nearest to zero.
    fn multiples(
        &mut self,
        step: Spacing,
        demands: &Demands,
        facts: &[Term],
    ) -> Result<Answer, Spent> {
        const TRIES: usize = 100;
        if step.times(1).is_some_and(|it| step.is_exactly(it) && demands.excludes_multiples_of(it))
        {
            return Ok(Answer::Empty);
        }
        let start = step.count_in(Num::Int(0).clamp(demands.lower, demands.upper));
        for (distance, _) in (0..).zip(0..TRIES + demands.excluded) {
            self.fuel.spend(4)?;
            let at = |offset: i128| step.times(start.checked_add(offset)?);
            let (Some(below), Some(above)) = (at(-distance), at(distance + 1)) else { break };
            if below < demands.lower && above > demands.upper {
                return Ok(Answer::Empty);
            }
            if let Some(found) = self.first_holding(facts, [below, above].map(to_value))? {
                return Ok(found);
            }
        }
        Ok(Answer::Unsure)
    }
}

impl Demands {
    fn excludes_multiples_of(&self, divisor: Num) -> bool {
        self.non_divisors.iter().any(|&other| divisor.is_multiple_of(other))
    }
}

/// The positive number `digits × 10^exponent`.
#[derive(Clone, Copy, PartialEq)]
struct Spacing {
    digits: i128,
    exponent: i32,
}

impl Spacing {
    /// A float counts as its shortest decimal form, as it does for `multipleOf`.
    fn of(number: Num) -> Option<Self> {
        let text = match number {
            Num::Int(int) => format!("{int:e}"),
            Num::Float(float) => format!("{float:e}"),
        };
        let (mantissa, exponent) = text.split_once('e')?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        Some(Self {
            digits: format!("{whole}{fraction}").parse().ok().filter(|&digits| digits > 0)?,
            exponent: exponent.parse::<i32>().ok()? - i32::try_from(fraction.len()).ok()?,
        })
    }

    /// Its digits, if it is written with an `exponent` that is no greater.
    fn scaled(self, exponent: i32) -> Option<i128> {
        10i128.checked_pow((self.exponent - exponent).try_into().ok()?)?.checked_mul(self.digits)
    }

    fn is_exactly(self, number: Num) -> bool {
        Self::of(number).is_some_and(|other| {
            let exponent = self.exponent.min(other.exponent);
            self.scaled(exponent).is_some_and(|digits| other.scaled(exponent) == Some(digits))
        })
    }

    fn common_multiple(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let (left, right) = (self.scaled(exponent)?, other.scaled(exponent)?);
        let (mut divisor, mut rest) = (left, right);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Some(Self { digits: (left / divisor).checked_mul(right)?, exponent })
    }

    /// About how often it goes into `number`.
    #[expect(clippy::cast_possible_truncation, reason = "any start gives the right answer")]
    fn count_in(self, number: Num) -> i128 {
        match (number.as_integer(), self.scaled(0)) {
            (Some(whole), Some(step)) => whole / step,
            _ => (approximate(number) / self.times(1).map_or(1.0, approximate)) as i128,
        }
    }

    /// The multiple, as JSON text would give it.
    fn times(self, count: i128) -> Option<Num> {
        let (mut digits, mut exponent) = (self.digits.checked_mul(count)?, self.exponent);
        while exponent < 0 && digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        let fits = |&int: &i128| i64::try_from(int).is_ok() || u64::try_from(int).is_ok();
        if let Some(int) = (Self { digits, exponent }).scaled(0).filter(fits) {
            return Some(Num::Int(int));
        }
        let float: f64 = format!("{digits}e{exponent}").parse().ok()?;
        float.is_finite().then_some(Num::Float(float))
    }
}

#[expect(clippy::cast_precision_loss, reason = "it only guides guesses")]
fn approximate(number: Num) -> f64 {
    match number {
        Num::Int(int) => int as f64,
        Num::Float(float) => float,
    }
}

/// `number` as JSON, or null if it is infinite.
pub fn to_value(number: Num) -> Value {
    match number {
        Num::Int(int) => serde_json::Number::from_i128(int).map_or(Value::Null, Value::Number),
        Num::Float(float) => float.into(),
    }
}
