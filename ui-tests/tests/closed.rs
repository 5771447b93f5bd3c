//! Safe code cannot implement the traits that a launch relies on.

mod scratch;

use self::scratch::Scratch;

const PREAMBLE: &str =
    "use texref::{*, __private::*, launch::*, rules::*};\npub struct Mine(String);\nfn main() {}\n";
const KIND: &str = "const KIND: Kind = shared_kind::<[u8]>();";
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
            ("KernelValue", "", "DeviceRepr"),
            ("SameObject<u8>", "", "missing: `CLOSED`"),
        ]
        .map(|(name, body, words)| (name.to_owned(), body, words)),
    );

    let scratch = Scratch::new("closed");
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
