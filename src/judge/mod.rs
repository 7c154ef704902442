//! Runs a program on one test and gives the verdict. `stress` and `test` both judge this way.
//!
//! The program under test is the *subject*. Every other program of the user's is a *helper*: a brute
//! force, a checker, an interactor, a generator or a validator. A helper's failure is never blamed
//! on the subject.

mod brute;
pub(crate) mod builtin;
mod checker;
mod claims;
pub(crate) mod compare;
mod error;
mod evidence;
mod helper;
mod interactor;
mod jury;
pub(crate) mod observer;
mod oracle;
mod overload;
mod run;
mod scale;
pub(crate) mod show;
mod solver;
mod tokens;
mod verdict;

pub(crate) use brute::Brute;
pub(crate) use checker::UserChecker;
pub(crate) use error::{HelperFailure, Role, RunError};
pub(crate) use evidence::{Doubt, Variety, hash};
pub(crate) use helper::{Attempt, Helper, IsCancelled};
pub(crate) use interactor::Interactor;
pub(crate) use jury::{Convention, JuryProgram};
pub(crate) use oracle::{Oracle, Test};
pub(crate) use overload::Activity;
pub(crate) use run::{Cases, Judge, OutputLimit, Purpose, Subject};
pub(crate) use scale::InputScale;
pub(crate) use solver::BuiltInSolver;
pub(crate) use tokens::count_tokens;
pub(crate) use verdict::{Advice, Failure, FailureKind, Judgement, Verdict};
