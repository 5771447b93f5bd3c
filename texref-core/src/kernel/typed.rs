//! Has the compiler compare the `texref.cuh` types that a kernel takes with its signature. In PTX they all look alike.

use super::signature::{Kind, Signature};

/// Assertions to append to a `.cu` file.
pub(super) struct TypeChecks {
    /// Empty if there is nothing to compare.
    pub source: String,
    /// What it means if the assertion of that number fails.
    refusals: Vec<String>,
}

impl TypeChecks {
    pub fn new(file: &str, signatures: &[Signature]) -> Self {
        let (mut source, mut refusals) = (String::new(), Vec::new());
        // C++ source cannot spell a mangled name.
        for &Signature { name: kernel, parameters } in
            signatures.iter().filter(|one| !one.name.starts_with("_Z"))
        {
            for (position, parameter) in parameters.iter().filter(|one| one.reference.is_none()).enumerate() {
                let declared = match parameter.kind {
                    Kind::Texture(_) | Kind::Surface(_) => parameter.alias.to_owned(),
                    Kind::Table(_) => format!("texref::Table<{}>", parameter.alias),
                    Kind::Pointer(_) | Kind::Pitched { .. } | Kind::Value(_) => continue,
                };
                let takes = format!("texref::detail::Takes<decltype({kernel}), {position}, {declared}>");
                source += &format!("static_assert({takes}::fits, {});\n", label(refusals.len()));
                refusals.push(format!(
                    "`{}: {}` of kernel `{kernel}` is not the type that the kernel takes in that place ({file}); \
                     list the kernel's parameters in its order, with its types",
                    parameter.name, parameter.ty
                ));
            }
        }
        if !refusals.is_empty() {
            source = format!("\n#ifdef TEXREF_CUH\n{}{source}#endif\n", include_str!("typed.cuh"));
        }
        Self { source, refusals }
    }

    /// The first assertion that failed in the compiler's `log`. One that did not compile, as for a kernel in a
    /// namespace, claims nothing.
    pub fn refusal(&self, log: &str) -> Option<&str> {
        let failed = |number: &usize| log.contains(&format!("failed with {}", label(*number)));
        (0..self.refusals.len()).find(failed).map(|number| &*self.refusals[number])
    }
}

fn label(number: usize) -> String {
    format!("\"texref parameter {number}\"")
}
