//! From the syntax tree to a [`Schema`]: resolves names, checks types, and folds constants.

mod aggregate;
mod block;
mod condition;
mod dependencies;
mod item;
mod names;
mod setting;
mod value;

pub(crate) use setting::{Setting, constant};

use super::mistake::Mistake;
use super::model::Schema;
use super::syntax;
use names::Checker;

/// The longest schema, in bytes.
pub(crate) const MAX_SOURCE: usize = 64 << 10;

impl Schema {
    /// Each setting narrows every definition of its name.
    pub fn parse(source: &str, settings: &[Setting]) -> Result<Schema, Mistake> {
        if source.len() > MAX_SOURCE {
            return Err(Mistake::unplaced("the schema is longer than 64 KiB"));
        }
        let statements = syntax::parse(source)?;
        let mut checker = Checker::new(source, settings);
        checker.whole(&statements)?;
        checker.verify_settings()?;
        let mut schema = checker.schema;
        dependencies::mark(&mut schema);
        Ok(schema)
    }
}
