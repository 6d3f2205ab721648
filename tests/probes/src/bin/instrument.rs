//! Rewrites the Rust files that it is given, in place, with a probe at each threshold and branch. It prints the
//! probes as JSON. Run it on a copy.

use anyhow::Context;
use frameaudit_probes::Probe;
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Item, Lit, parse_quote};

const NUMBER_TYPES: [&str; 11] = ["Time", "u8", "u16", "u32", "u64", "usize", "i16", "i32", "i64", "f32", "f64"];
/// Calls whose numbers are thresholds, wherever they stand.
const TAKES_THRESHOLDS: [&str; 1] = ["from_millis"];
/// Thresholds that many decisions share. Each use of one gets a probe of its own.
const SHARED: [&str; 10] =
    ["LITTLE", "SOME", "HALF", "MOST", "NEARLY_ALL", "MOMENT", "SECOND", "WORD", "PHRASE", "SENTENCE"];

#[derive(Default)]
struct Instrumenter {
    probes: Vec<Probe>,
    file: String,
    /// The probes of this file's named thresholds.
    constants: BTreeMap<String, usize>,
    is_in_comparison: bool,
}

impl Instrumenter {
    fn instrument(&mut self, file: &str, source: &str) -> syn::Result<String> {
        let mut parsed = syn::parse_file(source)?;
        self.file = file.to_owned();
        self.constants.clear();
        for item in &parsed.items {
            if let Item::Const(constant) = item
                && NUMBER_TYPES.contains(&constant.ty.to_token_stream().to_string().as_str())
            {
                let probe = self.add(&constant.ident, true);
                self.probes[probe].source += &format!(" = {}", constant.expr.span().source_text().unwrap_or_default());
                self.constants.insert(constant.ident.to_string(), probe);
            }
        }
        self.visit_file_mut(&mut parsed);
        Ok(parsed.to_token_stream().to_string())
    }

    fn add(&mut self, code: &impl Spanned, is_threshold: bool) -> usize {
        let source = code.span().source_text().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        self.probes.push(Probe { file: self.file.clone(), line: code.span().start().line, source, is_threshold });
        self.probes.len() - 1
    }

    /// A condition that is made of others gets a probe at each of those instead.
    fn branch(&mut self, condition: &mut Expr, is_needed: bool) {
        let is_compound =
            matches!(condition, Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)));
        if is_compound || matches!(condition, Expr::Let(_)) {
            return self.visit_expr_mut(condition);
        }
        let probe = self.add(condition, false);
        self.visit_expr_mut(condition);
        *condition = match is_needed {
            true => parse_quote!(frameaudit_probes::needed(#probe, #condition)),
            false => parse_quote!(frameaudit_probes::enough(#probe, #condition)),
        };
    }

    fn threshold_of(&mut self, expr: &Expr) -> Option<usize> {
        match expr {
            Expr::Path(path) if SHARED.iter().any(|name| path.path.is_ident(name)) => Some(self.add(path, true)),
            Expr::Path(path) => self.constants.get(&path.path.get_ident()?.to_string()).copied(),
            Expr::Lit(literal) if self.is_in_comparison && is_tuned(&literal.lit) => Some(self.add(literal, true)),
            _ => None,
        }
    }
}

fn is_tuned(literal: &Lit) -> bool {
    let digits = match literal {
        Lit::Int(number) => number.base10_digits(),
        Lit::Float(number) => number.base10_digits(),
        _ => return false,
    };
    digits.parse::<f64>().is_ok_and(|number| number != 0.0 && number != 1.0)
}

fn compares(expr: &Expr) -> bool {
    let takes_thresholds = |name: String| TAKES_THRESHOLDS.iter().any(|known| name.ends_with(known));
    match expr {
        Expr::Binary(binary) => matches!(binary.op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)),
        Expr::Call(call) => takes_thresholds(call.func.to_token_stream().to_string()),
        Expr::MethodCall(call) => takes_thresholds(call.method.to_string()),
        _ => false,
    }
}

impl VisitMut for Instrumenter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(probe) = self.threshold_of(expr) {
            *expr = parse_quote!(frameaudit_probes::threshold(#probe, #expr));
            return;
        }
        let was_in_comparison = self.is_in_comparison;
        self.is_in_comparison |= compares(expr);
        match expr {
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let is_needed = matches!(binary.op, BinOp::And(_));
                self.branch(&mut binary.left, is_needed);
                self.branch(&mut binary.right, is_needed);
            }
            Expr::If(choice) => {
                self.branch(&mut choice.cond, false);
                self.visit_block_mut(&mut choice.then_branch);
                choice.else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
            }
            Expr::MethodCall(call) if call.method == "filter" || call.method == "retain" => {
                self.visit_expr_mut(&mut call.receiver);
                if let Some(Expr::Closure(closure)) = call.args.first_mut() {
                    self.branch(&mut closure.body, true);
                }
            }
            // A place in a list is no threshold, and the length of an array must be constant.
            Expr::Index(indexing) => self.visit_expr_mut(&mut indexing.expr),
            Expr::Repeat(_) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        self.is_in_comparison = was_in_comparison;
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        if let Some((_, guard)) = &mut arm.guard {
            self.branch(guard, false);
        }
        self.visit_expr_mut(&mut arm.body);
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Fn(function) if function.attrs.iter().any(|attribute| attribute.path().is_ident("test")) => {}
            Item::Fn(_) | Item::Impl(_) => visit_mut::visit_item_mut(self, item),
            _ => {}
        }
    }

    fn visit_impl_item_const_mut(&mut self, _: &mut syn::ImplItemConst) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}

    fn visit_pat_mut(&mut self, _: &mut syn::Pat) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

fn main() -> anyhow::Result<()> {
    let mut instrumenter = Instrumenter::default();
    for file in std::env::args().skip(1) {
        let source = std::fs::read_to_string(&file).context(file.clone())?;
        let instrumented = instrumenter.instrument(&file, &source).context(file.clone())?;
        std::fs::write(&file, instrumented).context(file)?;
    }
    println!("{}", serde_json::to_string(&instrumenter.probes)?);
    Ok(())
}

#[test]
fn each_threshold_and_each_side_of_a_condition_gets_a_probe() {
    let source = "const LEAST: usize = 3;
        fn is_long(a: &[u8]) -> bool { a.len() >= LEAST && (a[2] * 5 > 1 || a.is_empty()) }";
    let mut instrumenter = Instrumenter::default();
    let instrumented = instrumenter.instrument("rule.rs", source).unwrap();
    let sources: Vec<&str> = instrumenter.probes.iter().map(|probe| probe.source.as_str()).collect();
    let whole = "(a[2] * 5 > 1 || a.is_empty())";
    assert_eq!(sources, ["LEAST = 3", "a.len() >= LEAST", whole, "a[2] * 5 > 1", "5", "a.is_empty()"]);
    assert!(syn::parse_file(&instrumented).is_ok() && instrumented.contains("threshold (0usize , LEAST)"));
}
