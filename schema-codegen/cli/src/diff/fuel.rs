//! The bound on a diff's work. It counts steps, so the result is the same on every machine.

/// The work ran out, or would have gone too deep.
pub struct Spent;

/// Steps that may still be taken. One is about a look-up in a hash table.
pub struct Fuel(usize);

impl Fuel {
    /// What the hard schemas of one run share, beyond what each brings.
    pub const RESERVE: Self = Self(24_000_000);

    /// What two schemas with so many subschemas bring.
    pub fn for_subschemas(count: usize) -> Self {
        Self(50_000 + 500 * count)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Spent> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(Spent)
    }

    pub fn take_half(&mut self) -> Self {
        let half = self.0 / 2;
        self.0 -= half;
        Self(half)
    }

    #[expect(clippy::needless_pass_by_value, reason = "fuel must not be used twice")]
    pub fn add(&mut self, more: Self) {
        self.0 += more.0;
    }

    /// Runs `work` on its `own` fuel and half of this, and takes back what is left of that half.
    pub fn lend<T>(&mut self, own: &Self, work: impl FnOnce(Self) -> (T, Self)) -> T {
        let loan = self.take_half().0;
        let (result, left) = work(Self(own.0 + loan));
        self.0 += left.0.min(loan);
        result
    }
}
