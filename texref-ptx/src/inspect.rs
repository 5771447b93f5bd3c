//! Pairs a kernel's signature with its PTX, and collects how each parameter is used.

use std::collections::{BTreeMap, BTreeSet};

use texref_types::DeviceHandle;

use crate::body::{Origin, Slot, Use};
use crate::declared::{Declared, Usage};
use crate::mangled::is_mangled;
use crate::message::Message;
use crate::module::{Function, Module};

/// A parameter of a kernel's Rust signature.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// Its name in Rust.
    pub name: &'a str,
    /// Its type, as written.
    pub ty: &'a str,
    /// For a `#[reference]`, the name of the module's global.
    pub reference: Option<&'a str>,
}

/// A difference between a signature and its kernel that shows without the declarations.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mismatch {
    /// The index of the parameter at fault, if one is.
    pub parameter: Option<usize>,
    /// What differs, where, and the fix.
    pub message: String,
}

/// How a kernel takes and uses one parameter: the owned form of a [`Usage`], whose fields these are.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Evidence {
    pub subject: String,
    pub ty: String,
    pub bytes: Option<usize>,
    pub place: String,
    pub untyped_normalized: bool,
    pub has_dead_code: bool,
    pub accesses: Vec<(String, String)>,
}

impl Evidence {
    /// Whether the kernel takes the whole of `texref.cuh`'s type, and so adds a misaligned `Buffer`'s offset.
    pub fn takes_whole_handle(&self) -> bool {
        self.bytes == Some(size_of::<DeviceHandle>())
    }

    /// See [`Usage::check`].
    pub fn check(&self, declared: Declared) -> Option<Message> {
        let accesses: Vec<_> = self.accesses.iter().map(|(opcode, place)| (&**opcode, &**place)).collect();
        let Self { ref subject, ref ty, bytes, ref place, untyped_normalized, has_dead_code, .. } = *self;
        Usage { subject, ty, bytes, place, untyped_normalized, has_dead_code, accesses: &accesses }
            .check(declared)
    }
}

impl<'a> Module<'a> {
    /// Finds `kernel`, and gives the evidence for each of `parameters`.
    pub fn inspect(&self, kernel: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Evidence>, Mismatch> {
        let whole = |message| Mismatch { parameter: None, message };
        let function = self.kernel(kernel).map_err(whole)?;
        let reachable = self.reachable(function);

        let passed = parameters.iter().filter(|parameter| parameter.reference.is_none()).count();
        let mut slots = function.parameters.iter().enumerate();
        let mut evidence = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let (slot, starts) = match parameter.reference {
                Some(name) => {
                    let slot = self
                        .reference(name)
                        .map_err(|message| Mismatch { parameter: Some(index), message })?;
                    (slot, reachable.iter().map(|&user| (user, Origin::Reference(slot.name))).collect())
                }
                None => match slots.next() {
                    Some((position, slot)) => (slot, vec![(function, Origin::Parameter(position))]),
                    None => continue,
                },
            };
            let (accesses, callee_chooses) = self.accesses(starts);
            evidence.push(Evidence {
                subject: format!("`{}: {}` of kernel `{kernel}`", parameter.name, parameter.ty),
                ty: slot.ty.into(),
                bytes: slot.bytes,
                place: self.place(slot.line, function.body.source.filter(|_| parameter.reference.is_none())),
                // PTX 8.0 came with CUDA 12.
                untyped_normalized: parameter.reference.is_some() && self.major_version < 8,
                has_dead_code: callee_chooses || self.target.contains(&"debug"),
                accesses,
            });
        }

        let listed: BTreeSet<_> = parameters.iter().filter_map(|parameter| parameter.reference).collect();
        let mut used = reachable.iter().flat_map(|function| &function.body.references);
        if let Some((name, site)) = used.find(|(name, _)| !listed.contains(*name)) {
            let borrow = if self.references[name].ty == ".surfref" { "&mut " } else { "&" };
            return Err(whole(format!(
                "kernel `{kernel}` uses the reference `{name}` ({}), which nothing would bind; \
                 add a parameter `#[reference] {name}: {borrow}…` with its declaration",
                self.place(site.line, site.source)
            )));
        }
        if passed != function.parameters.len() {
            return Err(whole(format!(
                "kernel `{kernel}` takes {} ({}), but this signature passes {}; \
                 list the kernel's parameters in its order, and mark a module's reference `#[reference]`",
                count_parameters(function.parameters.len()),
                self.place(function.line, function.body.source),
                count_parameters(passed),
            )));
        }
        Ok(evidence)
    }

    fn kernel(&self, name: &str) -> Result<&Function<'a>, String> {
        self.functions.get(name).filter(|function| function.is_kernel).ok_or_else(|| {
            let kernels = self.functions.iter().filter(|(_, function)| function.is_kernel);
            self.missing("kernel", name, kernels.map(|(&name, function)| (name, function.line)).collect())
        })
    }

    fn reference(&self, name: &str) -> Result<&Slot<'a>, String> {
        self.references.get(name).ok_or_else(|| {
            self.missing(
                "reference",
                name,
                self.references.values().map(|slot| (slot.name, slot.line)).collect(),
            )
        })
    }

    /// Says that `name` is not among `present`, and what was probably meant.
    fn missing(&self, kind: &str, name: &str, present: Vec<(&str, u32)>) -> String {
        let renamed: Vec<_> = present.iter().filter(|(other, _)| is_mangled(other, name)).collect();
        let is_near = |other: &str| other.len() <= name.len() + 2 && strsim::osa_distance(name, other) <= 2;
        let hint = if let [&(other, line)] = renamed[..] {
            let place = self.place(line, None);
            format!(
                "C++ renamed it ({place}): declare it `extern \"C\"`, or add `#[link_name = \"{other}\"]`"
            )
        } else if !renamed.is_empty() {
            let names = list(renamed.iter().map(|(other, _)| *other));
            format!("C++ made several of it, and `#[link_name = \"…\"]` picks one: {names}")
        } else if let Some(&(other, line)) = present.iter().find(|(other, _)| is_near(other)) {
            format!("did you mean `{other}` ({})?", self.place(line, None))
        } else if present.is_empty() {
            format!("it has no {kind}s")
        } else {
            let names = list(present.iter().map(|(other, _)| *other));
            format!("it has {names}, and `#[link_name = \"…\"]` picks one by its name there")
        };
        format!("{} has no {kind} `{name}`; {hint}", self.name)
    }

    /// `kernel` and every function that it calls by name.
    fn reachable<'m>(&'m self, kernel: &'m Function<'a>) -> Vec<&'m Function<'a>> {
        let mut found = vec![kernel];
        let mut seen = BTreeSet::new();
        let mut next = 0;
        while let Some(&caller) = found.get(next) {
            let callees = caller.body.callees.iter().filter(|&name| seen.insert(name));
            found.extend(callees.filter_map(|name| self.functions.get(name)));
            next += 1;
        }
        found
    }

    /// The opcode and place of one instruction of each kind that uses a value, in the order of the file. Also
    /// whether it is passed to a function with several kinds, which may keep some for the handles of other calls.
    fn accesses<'m>(
        &'m self,
        mut pending: Vec<(&'m Function<'a>, Origin<'a>)>,
    ) -> (Vec<(String, String)>, bool) {
        let mut seen = BTreeSet::new();
        let mut by_opcode = BTreeMap::new();
        let mut callee_chooses = false;
        while let Some((function, origin)) = pending.pop() {
            let is_shared = function.calls > 1 && matches!(origin, Origin::Parameter(_));
            let mut first = None;
            for &usage in function.body.uses.get(&origin).into_iter().flatten() {
                match usage {
                    Use::Access(site) => {
                        by_opcode.entry(site.opcode).or_insert(site);
                        callee_chooses |= is_shared && *first.get_or_insert(site.opcode) != site.opcode;
                    }
                    Use::Argument { callee, position } if seen.insert((callee, position)) => {
                        pending
                            .extend(self.functions.get(callee).map(|to| (to, Origin::Parameter(position))));
                    }
                    Use::Argument { .. } => {}
                }
            }
        }
        let mut sites: Vec<_> = by_opcode.into_values().collect();
        sites.sort_by_key(|site| site.line);
        let accesses = sites.iter().map(|site| (site.opcode.into(), self.place(site.line, site.source)));
        (accesses.collect(), callee_chooses)
    }
}

fn count_parameters(count: usize) -> String {
    format!("{count} parameter{}", if count == 1 { "" } else { "s" })
}

/// The first few of `names`.
fn list<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 8;
    let listed: Vec<_> = names.by_ref().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    listed.join(", ") + if names.next().is_some() { " and more" } else { "" }
}
