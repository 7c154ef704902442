//! Works out, once for a schema, which values each draw may take.
//!
//! In `n=1..1e5 m=1..1e5 where n*m<=2e5`, the condition comes after both draws. To draw `m` at random
//! and test it would nearly always fail. So the condition is restated for each token that it reads,
//! as a *constraint* in which that token is the one unknown: earlier tokens have their values, and
//! later ones stand for their whole ranges. Interval arithmetic then narrows `m` to `1..2e5/n`.
//!
//! | file | gives |
//! | --- | --- |
//! | [`outline`] | the schema as numbered steps |
//! | [`requirement`] | every test that an input must pass, stated or implied |
//! | [`term`], [`translate`] | expressions in one unknown, and how a schema's become such |
//! | [`progression`] | intervals with a step |
//! | [`plan`] | the constraints on each step |
//! | [`recognise`], [`named`], [`counts`], [`counter`] | the conditions that can be met by construction |
//! | [`role`], [`batched`] | what each step is for, and which arrays can be drawn quickly |
//! | [`failure`] | which steps can meet a conflict, and which text can be written at once |

pub(super) mod batched;
pub(super) mod counter;
pub(super) mod counts;
pub(super) mod failure;
pub(super) mod named;
pub(super) mod outline;
pub(super) mod plan;
pub(super) mod progression;
mod recognise;
mod requirement;
pub(super) mod role;
pub(super) mod term;
pub(super) mod translate;
