//! Has the compiler compare the types that a kernel takes with its signature. In PTX all pointers look alike, and so
//! do all the types of `texref.cuh`.

use super::data_type::{DataType, Number};
use super::kind::Kind;
use super::signature::{Parameter, Signature};

/// Assertions to append to a `.cu` file.
pub(super) struct TypeChecks<'a> {
    /// Empty if there is nothing to compare.
    pub source: String,
    file: &'a str,
    /// The kernel and the parameter of each assertion.
    subjects: Vec<(&'a str, &'a Parameter)>,
}

impl<'a> TypeChecks<'a> {
    pub fn new(file: &'a str, signatures: &'a [Signature]) -> Self {
        let (mut source, mut subjects) = (String::new(), Vec::new());
        for &Signature { name: kernel, parameters } in signatures {
            let (function, mut positions) = (texref_ptx::source_name(kernel), 0..);
            for parameter in parameters {
                let taken = match parameter.reference {
                    Some(name) => texref_ptx::source_name(name).map(|name| format!("decltype({name})")),
                    None => function.as_ref().zip(positions.next()).map(|(function, position)| {
                        format!("texref::detail::Parameter<decltype({function}), {position}>::Type")
                    }),
                };
                if let Some(taken) = taken {
                    source += &assertion(subjects.len(), &taken, parameter);
                    subjects.push((kernel, parameter));
                }
            }
        }
        if !subjects.is_empty() {
            source = ["\n", include_str!("data.cuh"), include_str!("objects.cuh"), &source].concat();
        }
        Self { source, file, subjects }
    }

    /// The first assertion that failed in the compiler's `log`, in words. One that did not compile, as for an
    /// overloaded kernel, claims nothing.
    pub fn refusal(&self, log: &str) -> Option<String> {
        let failed = |check: &usize| log.contains(&format!("failed with {}", label(*check)));
        let check = (0..self.subjects.len()).find(failed)?;
        let ((kernel, Parameter { name, ty, kind, reference, .. }), file) = (self.subjects[check], self.file);
        let taken = spelling(log, check).map_or("another type".into(), |taken| format!("`{taken}`"));
        let why = match kind {
            Kind::Pointer(_) => format!(
                "does not fit the kernel, which takes {taken} ({file}); give both sides one element type, or take \
                 `void*` and cast it"
            ),
            Kind::Pitched { writes, .. } => format!(
                "does not fit the kernel, which takes {taken} ({file}); give both sides one texel type{}",
                if *writes { "" } else { ", and make it `const` in the kernel" }
            ),
            Kind::Value(_) => format!("does not fit the kernel, which takes {taken} ({file}); {ORDER}"),
            _ if reference.is_some() => format!(
                "is not the type that `TEXREF_REFERENCE` gives it ({file}); name the same declaration in both"
            ),
            _ => format!("is not the type that the kernel takes in that place ({file}); {ORDER}"),
        };
        Some(format!("`{name}: {ty}` of kernel `{kernel}` {why}"))
    }
}

const ORDER: &str = "list the kernel's parameters in its order, with its types";

/// Asserts that the C++ type `taken` fits `parameter`.
fn assertion(check: usize, taken: &str, parameter: &Parameter) -> String {
    let (rule, given, guard) = match parameter.kind {
        Kind::Value(value) => ("AsValue", data_type(value), "1"),
        Kind::Pointer(pointee) => ("AsPointer", data_type(pointee), "1"),
        Kind::Pitched { texel, writes } => ("AsPitched", format!("{}, {writes}", data_type(texel)), "1"),
        Kind::Texture(_) | Kind::Surface(_) => ("AsObject", parameter.alias.into(), HAS_HEADER),
        Kind::Table(_) => ("AsObject", format!("texref::Table<{}>", parameter.alias), HAS_HEADER),
    };
    let verdict =
        format!("texref::detail::Verdict<{check}, {taken}, texref::detail::{rule}<{taken}, {given}>::fits>");
    format!("#if {guard}\nstatic_assert({verdict}::fits, {});\n#endif\n", label(check))
}

/// Under an older C++, a file has neither `texref.cuh` nor the declarations' types.
const HAS_HEADER: &str = "defined(TEXREF_CUH)";

fn data_type(DataType { bytes, number }: DataType) -> String {
    let number = number.unwrap_or(Number { is_float: false, bytes: 0 });
    format!("texref::detail::DataType<{bytes}, {}, {}>", number.bytes, number.is_float)
}

fn label(check: usize) -> String {
    format!("\"texref parameter {check}\"")
}

/// The type that the kernel takes, from the log's `[with Check=3, Taken=float *, Fits=false]`.
fn spelling(log: &str, check: usize) -> Option<String> {
    let (_, rest) = log.split_once(&format!("Check={check}, Taken="))?;
    Some(rest.split_once(", Fits=")?.0.replace(" *", "*"))
}
