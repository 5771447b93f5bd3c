//! Each link leads to a file of the repository, and to a heading of it.

use std::path::Path;

use crate::page::{Page, assert_none, in_repository};

/// The anchor that the repository's page and rustdoc both give a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn resolves(page: &Page, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').map_or((link, None), |(file, rest)| (file, Some(rest)));
    let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    let has = |fragment| Page::read(&target).headings.iter().any(|heading| anchor(heading) == fragment);
    in_repository(&target).exists() && fragment.is_none_or(has)
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut complaints = Vec::new();
    for page in Page::all() {
        let broken = page.links.iter().filter(|link| !link.starts_with("https://") && !resolves(&page, link));
        complaints.extend(broken.map(|link| format!("{}: {link} leads nowhere", page.path.display())));
    }
    assert_none(complaints);
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = Page::read("README.md");
    let is_linked = |page: &Page| readme.links.iter().any(|link| Path::new(link) == page.path);
    let unlinked = Page::all().filter(|page| page.path != readme.path && !is_linked(page));
    assert_none(unlinked.map(|page| format!("the README has no link to {}", page.path.display())));
}

/// Rustdoc shows this page too, where no other file of the repository is in reach.
#[test]
fn the_device_page_links_only_to_itself() {
    let links = Page::read("src/device.md").links.into_iter();
    assert_none(links.filter(|link| !link.starts_with('#')).map(|link| format!("{link} is dead in rustdoc")));
}
