//! The choices that a derivation depends on.

/// What categories are built from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Atoms {
    /// Part-of-speech tags, as in the thesis: `(VB\NN)/NN`.
    #[default]
    Pos,
    /// CCGbank's atoms and features: `(S[dcl]\NP)/NP`.
    Ccgbank,
}

/// How to derive. The default is the thesis's final algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// What categories are built from.
    pub atoms: Atoms,
    /// With [`Atoms::Pos`], whether adjuncts are simplified by composition (§3.4).
    pub composition: bool,
    /// With [`Atoms::Pos`], whether similar tags become one (§3.5).
    pub collapse: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            atoms: Atoms::Pos,
            composition: true,
            collapse: true,
        }
    }
}

impl From<Atoms> for Options {
    fn from(atoms: Atoms) -> Self {
        Self {
            atoms,
            ..Self::default()
        }
    }
}
