//! Safe code cannot implement the traits that a launch relies on.

mod scratch;

use self::scratch::Scratch;

const PREAMBLE: &str = "use texref_core::{*, __private::*, element::*, resample::{rules::*, *}, rules::*};\npub struct Mine(String);\nfn main() {}\n";
const KIND: &str = "const KIND: Kind = shared_kind::<[u8]>();";
const SETTING: &str =
    "fn setting<'a>(&'a self, _: &mut Launch<'a>, _: usize) -> Result<Setting<'a>> { todo!() }";
const CLOSED_KIND: &str = "const KIND: Closed<Kind> = <[u8] as SharedParameter>::KIND;";

#[test]
fn no_other_crate_can_implement_them() {
    let argument = |borrow| {
        let method =
            "fn argument<'a>(BORROW, _: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> { todo!() }";
        method.replace("BORROW", borrow)
    };
    let (reads, writes) = (argument("&'a self"), argument("&'a mut self"));
    let inputs = ["Input", "TableInput", "ReferenceInput", "SliceInput", "PitchedInput"];
    let outputs = ["Output", "ReferenceOutput", "SliceOutput", "PitchedOutput"];
    let roles = inputs.map(|role| (role, &reads)).into_iter().chain(outputs.map(|role| (role, &writes)));

    // The trait, the body of its impl, and words of the error.
    let mut attempts = Vec::new();
    for (role, method) in roles {
        attempts.push((format!("{role}<u8>"), method.as_str(), "`Launch`"));
        attempts.push((format!("{role}<u8>"), "", "missing: `argument`"));
    }
    attempts.extend(
        [
            ("Readable<u8>", "", "`Readable`"),
            ("Writable<u8>", "", "`Writable`"),
            ("SharedParameter", KIND, "incompatible type"),
            ("SharedParameter", CLOSED_KIND, "`Closed`"),
            ("ExclusiveParameter", KIND, "incompatible type"),
            ("ExclusiveParameter", CLOSED_KIND, "`Closed`"),
            ("VariableType", KIND, "incompatible type"),
            ("VariableInput<u8>", SETTING, "`Launch`"),
            ("VariableOutput<u8>", "", "missing: `setting`"),
            ("GridExtent", "const BLOCK: UsualBlock<Self> = todo!();", "`UsualBlock`"),
            (
                "DeviceOutput<u8, 1>",
                "fn elements<'a>(&'a mut self, _: &mut Launch<'a>) -> Result<()> { todo!() }",
                "`Launch`",
            ),
            (
                "DeviceVideo",
                "fn planes<'a>(&'a self, _: &mut Launch<'a>) -> Result<()> { todo!() }",
                "`Launch`",
            ),
            (
                "HostOutput<u8, 1>",
                "fn elements(&mut self) -> Result<HostElements<'_, u8, 1>> { todo!() }",
                "`HostElements`",
            ),
            ("KernelValue", "", "DeviceRepr"),
            ("SameObject<u8>", "", "missing: `CLOSED`"),
            ("TargetFor<f32>", "const CHANNELS: Closed<()> = todo!();", "`Closed`"),
            ("MapOf<u8>", "", "missing: `CLOSED`"),
            ("ResampledShape", "type Point = [usize; 2];", "missing: `CLOSED`"),
            ("OneChannel", "", "missing: `CLOSED`"),
            ("SuitsFilter<u8>", "", "only texref's own types"),
            ("DeviceMap<u8>", "fn prepare(&self, _: &mut Launch<'_>) {}", "`Launch`"),
            ("HostMap<u8>", "fn prepare(&self) -> (Geometry, HostData<'_>) { todo!() }", "`Geometry`"),
            (
                "DeviceSource<u8>",
                "type Holds = Samples; fn sources(&self) -> Sources<()> { todo!() }",
                "`Sources`",
            ),
            (
                "HostSource<u8>",
                "type Holds = Samples; fn sources(&self) -> Sources<()> { todo!() }",
                "`Sources`",
            ),
        ]
        .map(|(name, body, words)| (name.to_owned(), body, words)),
    );

    let scratch = Scratch::reaching("closed");
    for (number, (name, body, _)) in attempts.iter().enumerate() {
        scratch.write(
            &format!("src/bin/attempt{number}.rs"),
            format!("{PREAMBLE}impl {name} for Mine {{ {body} }}"),
        );
    }
    let errors = scratch.check();
    let found =
        attempts.iter().enumerate().map(|(number, attempt)| (attempt, &errors[&format!("attempt{number}")]));
    let open: Vec<_> =
        found.filter(|((.., words), errors)| !errors.iter().any(|error| error.contains(words))).collect();
    assert!(open.is_empty(), "{open:#?}");
}

/// The macro's trait can be written by hand, so it must offer no way to a sampler that its types do not declare.
#[test]
fn a_declaration_by_hand_sets_only_the_values_that_it_declares() {
    // The body of `with_values`, and the code of its error.
    let attempts = [
        ("values.set_max_anisotropy(2)", None),
        ("values.set_border_color(1.0_f32)", Some("E0271")),
        ("values.set_mipmap_level_bias(1.0)", Some("E0271")),
        ("values.set_mipmap_level_clamp(0.0, 1.0)", Some("E0271")),
        ("values.set_filter_mode(Linear)", Some("E0599")),
        ("let mut values = values; values.0.gather = true; values", Some("E0616")),
    ];
    let scratch = Scratch::reaching("by_hand");
    for (number, (body, _)) in attempts.iter().enumerate() {
        let source = format!(
            "use texref_types::*;
            enum Forged {{}}
            impl DeclaredTexture for Forged {{
                type Texel = f32; type Shape = D2; type Coords = Unnormalized; type Address = Clamp;
                type Filter = Point; type Read = Element; type Mipmaps = NoMipmaps; type BorderColor = Unset;
                type LevelOptions = Unset; type Anisotropy = MaxAnisotropy; type Seamless = Unset; type Gather = Unset;
                fn with_values(values: OptionValues<Self>) -> OptionValues<Self> {{ {body} }}
            }}
            fn main() {{}}"
        );
        scratch.write(&format!("src/bin/attempt{number}.rs"), source);
    }
    let errors = scratch.check();
    for (number, (body, code)) in attempts.into_iter().enumerate() {
        let found = &errors[&format!("attempt{number}")];
        assert_eq!(found.first().map(|error| &error["error[".len()..][..5]), code, "{body}: {found:?}");
    }
}
