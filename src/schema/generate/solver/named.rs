//! Recognises the named conditions and functions that have a construction of their own. Each is a
//! row of [`Plan::add_named`]. Any other is met by drawing again.

use super::outline::{Loop, StepId, binary};
use super::plan::Plan;
use super::requirement::{Requirement, at_most};
use crate::schema::generate::construct::brackets::Brackets;
use crate::schema::generate::construct::polygon::most_vertices;
use crate::schema::{Argument, BoolExpr, Comparison, Expr, Kind, Operator, TextExpr};

/// How a token's values are built.
pub(crate) enum Construction {
    Prime,
    Balanced {
        brackets: Brackets,
        cause: StepId,
    },
    /// A coordinate of a convex polygon. These are the tokens of x and of y.
    Convex {
        tokens: [StepId; 2],
        cause: StepId,
    },
    /// One of two numbers that need a common factor, for `gcd(x, y)==g` or `gcd(x, y)>1`.
    Multiple(CommonFactor),
}

#[derive(Clone)]
pub(crate) struct CommonFactor {
    /// The earlier of the two tokens. The factor is chosen when it is drawn.
    pub first: StepId,
    pub least: Expr,
    /// Whether the factor must be just that.
    pub is_exact: bool,
}

impl Plan<'_> {
    pub(super) fn add_named(&mut self, requirement: &Requirement) {
        let implied = match &requirement.test {
            BoolExpr::Call(call) => match (call.name(), &call.arguments[..]) {
                ("prime", [Argument::Number(number)]) => self.add_prime(number, requirement),
                ("balanced", [Argument::Text(text)]) => self.add_balanced(text, requirement),
                ("convex", _) => self.add_convex(requirement),
                _ => None,
            },
            BoolExpr::Compare(comparison, left, right) => {
                self.add_gcd(left, *comparison, right, requirement);
                self.add_gcd(right, comparison.mirrored(), left, requirement);
                None
            }
            _ => None,
        };
        for test in implied.into_iter().flatten() {
            if !self.is_certain(&test, requirement.cause) {
                self.require(Requirement { test, ..*requirement });
            }
        }
    }

    /// The token that gives a name its value whenever the requirement is tested.
    fn token_of(&self, name: &Expr, requirement: &Requirement) -> Option<StepId> {
        let Expr::Variable(variable) = *name else { return None };
        let token = self.outline.definition(variable, requirement.cause);
        Some(token).filter(|_| !self.outline.schema.variables[variable].is_mutable)
    }

    fn construct(&mut self, token: StepId, construction: Construction, cause: StepId) {
        self.rules[token].construction.get_or_insert(construction);
        self.rules[token].sources.push(cause);
    }

    // Each of these returns what the condition implies in terms that interval arithmetic can use.

    fn add_prime(&mut self, number: &Expr, requirement: &Requirement) -> Option<Vec<BoolExpr>> {
        if let Some(token) = self.token_of(number, requirement) {
            self.construct(token, Construction::Prime, requirement.cause);
        }
        let [least, greatest] = [2, u64::MAX.into()].map(Expr::Constant);
        Some(vec![at_most(least, number.clone()), at_most(number.clone(), greatest)])
    }

    fn add_balanced(
        &mut self,
        text: &TextExpr,
        requirement: &Requirement,
    ) -> Option<Vec<BoolExpr>> {
        let TextExpr::Variable(variable) = *text else { return None };
        let token = self.token_of(&Expr::Variable(variable), requirement)?;
        let Kind::String { alphabet, regex: None, .. } = self.outline.kind(token)? else {
            return None;
        };
        let (brackets, len) = (Brackets::of(alphabet), Expr::Len(text.clone().into()));
        let zero = match brackets.length_step() {
            Some(1) => Expr::Constant(0),
            Some(step) => binary(Operator::Remainder, len, Expr::Constant(step)),
            None => len,
        };
        self.construct(
            token,
            Construction::Balanced { brackets, cause: requirement.cause },
            requirement.cause,
        );
        Some(vec![BoolExpr::Compare(Comparison::Equal, zero, Expr::Constant(0))])
    }

    fn add_convex(&mut self, requirement: &Requirement) -> Option<Vec<BoolExpr>> {
        let (BoolExpr::Call(call), outline) = (&requirement.test, &self.outline) else {
            return None;
        };
        let [x, y] = call.arrays().try_into().ok()?;
        let loops = [outline.filling_loop(x)?, outline.filling_loop(y)?];
        let tokens =
            [x, y].map(|array| outline.definitions[outline.schema.arrays[array].variable][0]);
        let first = loops[0].min(loops[1]);
        let is_known =
            |&token: &StepId| outline.sources(token).iter().all(|&source| source < first);
        if x == y || !tokens.iter().all(is_known) {
            return None;
        }
        let count = outline.loop_at(first).and_then(Loop::rounds)?;
        let limit = self.extent_of(&count, first).high.max(0) as u128;
        let most = most_vertices(tokens.map(|token| self.extents[token].width()), limit);
        for token in tokens {
            let cause = requirement.cause;
            self.construct(token, Construction::Convex { tokens, cause }, cause);
            // A polygon is drawn whole, with no regard to `distinct`, so that has to be tested.
            for at in 0..self.rules[token].unique.len() {
                let distinct = self.rules[token].unique[at].cause;
                self.rules[distinct].is_built = false;
            }
        }
        let most = most.map(|most| at_most(count.clone(), Expr::Constant(most as i128)));
        Some(most.into_iter().chain([at_most(Expr::Constant(3), count)]).collect())
    }

    fn add_gcd(
        &mut self,
        gcd: &Expr,
        comparison: Comparison,
        other: &Expr,
        requirement: &Requirement,
    ) -> Option<()> {
        let Expr::Call(function, arguments) = gcd else { return None };
        let least = match comparison {
            _ if function.name != "gcd" => return None,
            // Most pairs have no common factor.
            _ if self.extent_of(other, requirement.cause).high < 2
                && comparison != Comparison::Greater =>
            {
                return None;
            }
            Comparison::Equal | Comparison::GreaterOrEqual => other.clone(),
            Comparison::Greater => binary(Operator::Add, other.clone(), Expr::Constant(1)),
            _ => return None,
        };
        let tokens: Vec<StepId> =
            arguments.iter().map(|name| self.token_of(name, requirement)).collect::<Option<_>>()?;
        let (first, mut sources) = (*tokens.iter().min()?, Vec::new());
        other.each_use(&mut |used| self.outline.add_sources(used, requirement.cause, &mut sources));
        if sources.iter().any(|&source| source >= first) {
            return None;
        }
        let factor = CommonFactor { first, least, is_exact: comparison == Comparison::Equal };
        for token in tokens {
            self.construct(token, Construction::Multiple(factor.clone()), requirement.cause);
        }
        Some(())
    }
}
