//! From a `.cu` file to checked PTX.

use std::collections::BTreeMap;

use texref_ptx::Evidence;

use super::headers;
use super::kind::Kind;
use super::signature::{Signature, mismatch};
use super::type_checks::TypeChecks;
use crate::error::{Error, Result};
use crate::sys::nvrtc::{Compiled, Nvrtc};
use crate::typed::builder::alias::{surface_alias, texture_alias};

/// The header that is forced in front of the user's file, whose line numbers so stay its own.
const PRELUDE: &str = "texref/prelude.cuh";

/// A `.cu` file, as the macro read it.
#[derive(Debug)]
pub struct CudaSource {
    /// The path as written, for messages.
    pub name: &'static str,
    /// The file's text.
    pub text: &'static str,
    /// The files beside it that it includes, by the name in their `#include`.
    pub includes: &'static [(&'static str, &'static str)],
}

impl CudaSource {
    /// Compiles and checks with no device, and returns the PTX.
    pub fn to_ptx(&self, signatures: &[Signature], options: &[&str]) -> Result<String> {
        Ok(self.compile(signatures, options, None)?.0.ptx)
    }

    /// Compiles for a GPU of `capability`, such as 90, and gives the evidence for each signature.
    pub(super) fn compile(
        &self,
        signatures: &[Signature],
        options: &[&str],
        capability: Option<u32>,
    ) -> Result<(Compiled, Vec<Vec<Evidence>>)> {
        let nvrtc = Nvrtc::load()?;
        let prelude = prelude(signatures)?;
        let includes = [&headers::ALL[..], &[(PRELUDE, &prelude)], self.includes].concat();
        let architecture = match capability {
            Some(capability) => architecture(capability, &nvrtc.architectures()?),
            None => None,
        };
        let options = with_defaults(options, architecture);
        let attempt = |text: &str, options: &[String]| {
            let compiled = nvrtc.compile(self.name, text, &includes, options)?;
            let module = texref_ptx::Module::parse(self.name, &compiled.ptx).map_err(mismatch)?.generated();
            let evidence =
                signatures.iter().map(|signature| signature.check(&module)).collect::<Result<_>>()?;
            Ok((compiled, evidence))
        };
        let types = TypeChecks::new(self.name, signatures);
        let outcome = match attempt(&[self.text, &types.source].concat(), &options) {
            // The file's own mistakes come first, in a log that has nothing else.
            Err(Error::Compile { log, .. }) if !types.source.is_empty() => {
                let plain = attempt(self.text, &options);
                match types.refusal(&log) {
                    Some(refusal) if plain.is_ok() => return Err(mismatch(refusal)),
                    _ => plain,
                }
            }
            outcome => outcome,
        };
        outcome.map_err(|error| match error {
            // Line information lets the message name the user's line, and is only worth its time now.
            Error::KernelMismatch { .. } => {
                match attempt(self.text, &[options, vec!["-lineinfo".into()]].concat()) {
                    Err(located @ Error::KernelMismatch { .. }) => located,
                    _ => error,
                }
            }
            error => error,
        })
    }
}

/// Both headers, and an alias for each declaration in the signatures.
fn prelude(signatures: &[Signature]) -> Result<String> {
    let mut aliases = BTreeMap::new();
    for parameter in signatures.iter().flat_map(|signature| signature.parameters) {
        let alias = match parameter.kind {
            Kind::Texture(texture) | Kind::Table(texture) => texture_alias(parameter.alias, texture)?,
            Kind::Surface(surface) => surface_alias(parameter.alias, surface)?,
            Kind::Pointer(_) | Kind::Pitched { .. } | Kind::Value(_) => continue,
        };
        if *aliases.entry(parameter.alias).or_insert_with(|| alias.clone()) != alias {
            return Err(mismatch(format_args!(
                "two different declarations would both be `{}` in the kernel's source; import one under another name",
                parameter.alias
            )));
        }
    }
    let aliases: String = aliases.into_values().collect();
    // A file that asks for an older C++ still gets the references of CUDA 11. NVRTC 11 gets C++17 only from here, and
    // nothing from `legacy.cuh`, so `register` is dropped here too.
    Ok(format!(
        "#include <texref/legacy.cuh>\n#if __cplusplus >= 201703L\n#define register\n\
         #include <texref/texref.cuh>\n{aliases}#endif\n"
    ))
}

/// Machine code where NVRTC knows the GPU, because a driver refuses PTX from a newer minor version but takes its
/// machine code. Otherwise the newest PTX that the GPU can run.
fn architecture(capability: u32, known: &[u32]) -> Option<String> {
    let nearest = known.iter().copied().filter(|&known| known <= capability).max()?;
    Some(format!("{}_{nearest}", if nearest == capability { "sm" } else { "compute" }))
}

fn with_defaults(given: &[&str], architecture: Option<String>) -> Vec<String> {
    let lacks =
        |names: [&str; 2]| !given.iter().any(|option| names.iter().any(|name| option.starts_with(name)));
    let mut options = vec![format!("--pre-include={PRELUDE}")];
    options.extend(lacks(["-std", "--std"]).then(|| "-std=c++17".into()));
    options.extend(
        architecture.filter(|_| lacks(["-arch", "--gpu-architecture"])).map(|name| format!("-arch={name}")),
    );
    options.extend(given.iter().map(|&option| option.into()));
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_that_nvrtc_does_not_know_gets_ptx() {
        let known = [75, 80, 90];
        assert_eq!(architecture(80, &known).as_deref(), Some("sm_80"));
        assert_eq!(architecture(120, &known).as_deref(), Some("compute_90"));
        assert_eq!(architecture(61, &known), None);
    }

    #[test]
    fn given_options_replace_the_defaults() {
        let options = |given| with_defaults(given, Some("sm_90".into()))[1..].join(" ");
        assert_eq!(options(&["-DN=3"]), "-std=c++17 -arch=sm_90 -DN=3");
        assert_eq!(options(&["--std=c++20", "-arch=compute_75"]), "--std=c++20 -arch=compute_75");
    }
}
