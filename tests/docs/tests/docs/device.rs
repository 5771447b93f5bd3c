//! `texref::device` documents what `texref.cuh` offers, and nothing that it lacks.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use texref::headers::TEXREF_CUH;

use crate::page::{Page, assert_none, quoted};

/// The heading under which the page lists each class's methods.
const HEADINGS: [(&str, &str); 6] = [
    ("Sampler", "Textures"),
    ("Accessor", "Surfaces"),
    ("Object", "Sizes and handles"),
    ("Table", "Tables"),
    ("Pitched", "Pitched memory"),
    ("FrameColor", "Video"),
];

#[derive(Default)]
struct Header {
    /// Each public method, after its class.
    methods: BTreeSet<(String, String)>,
    /// The types and enumerators in `namespace texref` itself.
    names: BTreeSet<String>,
}

fn body_of(token: &TokenTree) -> Option<Vec<TokenTree>> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            Some(Vec::from_iter(group.stream()))
        }
        _ => None,
    }
}

/// Splits code into declarations: the words before a `;` or a body, and that body. Template parameters are left out.
fn declarations(tokens: &[TokenTree]) -> Vec<(Vec<String>, Vec<TokenTree>)> {
    let (mut found, mut words, mut angles) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        match (token.to_string().as_str(), body_of(token)) {
            (";", _) | (_, Some(_)) => {
                found.push((std::mem::take(&mut words), body_of(token).unwrap_or_default()));
                angles = 0;
            }
            ("<", _) => angles += 1,
            (">", _) if angles > 0 => angles -= 1,
            (word, _) if words.pop_if(|last| last == "__align__").is_some() => assert!(word.starts_with('(')),
            (word, _) if angles == 0 => words.push(word.to_owned()),
            _ => {}
        }
    }
    found
}

impl Header {
    fn read() -> Self {
        // Without its preprocessor lines, the header is made of tokens that Rust has too.
        let joined = TEXREF_CUH.replace("\\\n", "");
        let code = Vec::from_iter(joined.lines().filter(|line| !line.starts_with('#'))).join("\n");
        let mut header = Self::default();
        header.read_namespace(&Vec::from_iter(code.parse::<TokenStream>().unwrap()), true);
        header
    }

    fn read_namespace(&mut self, tokens: &[TokenTree], is_public: bool) {
        for (words, body) in declarations(tokens) {
            let is_keyword =
                |word: &String| ["namespace", "enum", "struct", "class"].contains(&word.as_str());
            let Some([keyword, name, ..]) = words.iter().position(is_keyword).map(|at| &words[at..]) else {
                continue;
            };
            match keyword.as_str() {
                "namespace" => {
                    self.read_namespace(&body, is_public && !words.contains(&"detail".into()));
                    continue;
                }
                "enum" if is_public => {
                    let enumerators = body.split(|token| token.to_string() == ",").filter_map(<[_]>::first);
                    self.names.extend(enumerators.map(TokenTree::to_string));
                    continue;
                }
                // The structs of `detail` are helpers; its classes are the bases of the public types.
                "struct" if is_public => self.read_class(name, &body, true),
                "class" => self.read_class(name, &body, false),
                _ => {}
            }
            self.names.extend(is_public.then(|| name.clone()));
        }
    }

    fn read_class(&mut self, class: &str, tokens: &[TokenTree], mut is_public: bool) {
        for (words, body) in declarations(tokens) {
            if let [access, colon, ..] = &words[..]
                && colon == ":"
            {
                is_public = access == "public";
            }
            let Some(start) = words.iter().position(|word| word == "TEXREF_FN") else { continue };
            let arguments = start + words[start..].iter().position(|word| word.starts_with('(')).unwrap();
            let name = match words.iter().position(|word| word == "operator") {
                Some(operator) => words[operator..arguments].concat(),
                None => words[arguments - 1].clone(),
            };
            // Such as a texture's `write`, which is there to say what to use instead.
            let only_refuses = body.get(1).is_some_and(|token| token.to_string().starts_with("(never"));
            let converts = name.starts_with("operatorfloat");
            if is_public && name != class && !only_refuses && !converts {
                self.methods.insert((class.into(), name));
            }
        }
    }
}

#[test]
fn the_page_lists_exactly_the_public_methods() {
    let heading_of = |class: &str| match HEADINGS.iter().find(|(known, _)| *known == class) {
        Some((_, heading)) => heading.to_string(),
        None => format!("a new heading for {class}"),
    };
    let methods = Header::read().methods.into_iter();
    let offered = BTreeSet::from_iter(methods.map(|(class, method)| (heading_of(&class), method)));

    let mut listed = BTreeSet::new();
    for row in Page::read("src/device.md").rows {
        for call in quoted(row.get("Method").unwrap_or_default()) {
            let name = call.split(['(', '<']).next().unwrap();
            listed.insert((
                row.heading.clone(),
                if name.contains('[') { "operator[]" } else { name }.to_owned(),
            ));
        }
    }
    let missing = offered.difference(&listed).map(|(heading, name)| format!("list `{name}` under {heading}"));
    let extra = listed.difference(&offered).map(|(heading, name)| format!("{heading} have no `{name}`"));
    assert_none(missing.chain(extra));
}

#[test]
fn the_page_names_every_type_and_option() {
    let (page, names) = (Page::read("src/device.md"), Header::read().names);
    assert!(names.contains("Texture") && names.contains("Mipmapped"), "{names:?}");
    let words = |code| str::split(code, |letter: char| !letter.is_alphanumeric());
    let named = BTreeSet::from_iter(quoted(&page.text).flat_map(words));
    assert_none(
        names.iter().filter(|name| !named.contains(name.as_str())).map(|name| format!("`{name}` is missing")),
    );
}
