//! Something that an author got wrong, always with a way to put it right.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}; {fix}")]
pub struct Mistake {
    pub problem: String,
    pub fix: String,
}

impl Mistake {
    pub fn new(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            fix: fix.into(),
        }
    }
}
