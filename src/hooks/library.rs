//! The library of schemas and rules: those that the user has kept, and those of the host, which are kept once they are used.
//!
//! A set is saved like a workspace, so it has the same trash.

use std::collections::BTreeSet;

use xmlproof_diagnostics::wording::{all_of, quote};
use xmlproof_protocol::rules::FindRuleSets;
use xmlproof_protocol::survey::{Choices, FindUndeclared};
use xmlproof_protocol::{Kind, SchemaChoice};

use super::switcher::new_id;
use super::{Notice, Store};
use crate::browser::hosted::Hosted;
use crate::browser::storage;
use crate::state::library::{SchemaSet, could_serve};
use crate::state::{Files, Head, Stored, Workspace};

/// A set that has the schema of some documents, or rules for them.
#[derive(Clone, PartialEq)]
pub struct Offer {
    /// The name of the set.
    pub name: String,
    /// Its files.
    pub files: Files,
    /// The paths of those documents.
    pub documents: Vec<String>,
}

/// The sets that are saved in this browser.
pub async fn sets() -> Vec<(Head, SchemaSet)> {
    let heads = storage::list().await.into_iter().filter(|head| !head.is_deleted);
    heads.filter_map(|head| head.set.clone().map(|set| (head, set))).collect()
}

/// The files of the set that is saved under `id`.
pub async fn load(id: &str) -> Option<Files> {
    Some(storage::load(id).await.ok()??.into_workspace()?.files)
}

/// Keeps the schemas among `files` as the set `name`, and says so.
pub async fn keep(store: &Store, name: &str, files: &Files) {
    let files = files.schema_set();
    let set = SchemaSet::of(&files);
    let same = sets().await.into_iter().find(|(_, other)| other.fingerprints == set.fingerprints);
    store.notify(match same {
        Some((head, _)) => Notice::done(format!("The library already has these schemas, as {}.", quote(&head.name))),
        None => match save(&new_id(), name, files, set).await {
            Ok(()) => Notice::done(format!("Kept {} in the library, for every workspace.", quote(name))),
            Err(reason) => Notice::failed(format!("The library cannot keep these schemas. {reason}")),
        },
    });
}

async fn save(id: &str, name: &str, files: Files, set: SchemaSet) -> Result<(), String> {
    let mut holder = Workspace { id: id.into(), files, ..Workspace::default() };
    holder.view.name = name.to_owned();
    let mut stored = Stored::change(&holder, &Workspace::default(), js_sys::Date::now());
    stored.head.set = Some(set);
    storage::save(&stored).await
}

/// Brings a set of the host's into this browser, in place of any earlier version.
pub async fn fetch(store: &Store, hosted: &Hosted) {
    match store.read(hosted.fetch()).await {
        Ok((files, _)) => {
            let files = files.schema_set();
            let set = SchemaSet { hosted_version: Some(hosted.version.clone()), ..SchemaSet::of(&files) };
            // Where storage fails, the set still serves until the page is closed.
            drop(storage::remove(&hosted.id()).await);
            drop(save(&hosted.id(), hosted.name(), files, set).await);
        }
        Err(reason) => store.notify(Notice::failed(format!("A set of the library cannot be used: {reason}."))),
    }
}

/// The sets whose namespaces `is_wanted` accepts, after fetching those of the host's that are new.
async fn sets_for(store: &Store, is_wanted: impl Fn(&BTreeSet<String>) -> bool) -> Vec<(Head, SchemaSet)> {
    let saved = sets().await;
    for hosted in Hosted::list().await.iter().filter(|hosted| hosted.namespaces.as_ref().is_none_or(&is_wanted)) {
        let is_current = |(head, set): &(Head, SchemaSet)| {
            head.id == hosted.id() && set.hosted_version.as_ref() == Some(&hosted.version)
        };
        if !saved.iter().any(is_current) {
            fetch(store, hosted).await;
        }
    }
    sets().await.into_iter().filter(|(_, set)| is_wanted(&set.namespaces)).collect()
}

/// The sets that have a schema for any of `documents` for which `workspace` has none.
pub async fn offers(store: &Store, workspace: &Workspace, documents: &Files) -> Vec<Offer> {
    let lacking = store.engine().ask(&workspace.files, &FindUndeclared(workspace.choices())).await.unwrap_or_default();
    let documents = documents.filtered(|path, _| lacking.iter().any(|lacking| lacking == path));
    if documents.is_empty() {
        return Vec::new();
    }
    let undeclared = async |schemas: &Files| {
        let mut files = documents.clone();
        files.fill_from(schemas);
        store.engine().ask_aside(&files, &FindUndeclared(Choices::default())).await.ok()
    };
    let (mut offers, mut tried) = (Vec::new(), Vec::new());
    for (head, set) in sets_for(store, |namespaces| could_serve(Kind::Schema, namespaces, &documents)).await {
        let Some(files) = load(&head.id).await.filter(|_| !tried.contains(&set.fingerprints)) else { continue };
        let Some(still) = undeclared(&files).await else { continue };
        let served: Vec<_> =
            documents.iter().map(|(path, _)| path.to_owned()).filter(|path| !still.contains(path)).collect();
        offers.extend((!served.is_empty()).then_some(Offer { name: head.name, files, documents: served }));
        tried.push(set.fingerprints);
    }
    offers
}

/// The sets that have rules for the shown document, apart from those that `workspace` has.
pub async fn rule_offers(store: &Store, workspace: &Workspace) -> Vec<Offer> {
    let Some(path) = workspace.shown(Kind::Document) else { return Vec::new() };
    let document = workspace.files.filtered(|other, _| other == path);
    let mut offers = Vec::new();
    for (head, _) in sets_for(store, |namespaces| could_serve(Kind::Rules, namespaces, &document)).await {
        let own = SchemaSet::of(&workspace.files.filtered(|_, file| file.kind == Kind::Rules)).fingerprints;
        let rules = load(&head.id).await.unwrap_or_default().filtered(|_, file| file.kind == Kind::Rules);
        let mut files = document.clone();
        files.fill_from(&rules);
        let choice = SchemaChoice {
            document: Some(path.to_owned()),
            payload: workspace.view.options.validate.payload,
            ..SchemaChoice::default()
        };
        if !SchemaSet::of(&rules).fingerprints.is_subset(&own)
            && let Ok(sets) = store.engine().ask_aside(&files, &FindRuleSets(choice)).await
            && sets.iter().any(|set| set.is_for_document)
        {
            offers.push(Offer { name: head.name, files: rules, documents: vec![path.to_owned()] });
        }
    }
    offers
}

/// Gives documents their schemas, where only one set of the library has them. Returns the names of those sets.
pub async fn serve_documents(store: &Store) -> Option<String> {
    let before = store.latest();
    let documents = before.files.filtered(|_, file| file.kind == Kind::Document && before.view.missing.is_none());
    let offers = offers(store, &before, &documents).await;
    let servers = |path: &String| offers.iter().filter(|offer| offer.documents.contains(path)).count();
    let sure: Vec<_> = offers.iter().filter(|offer| offer.documents.iter().all(|path| servers(path) == 1)).collect();
    // The user may have added a schema meanwhile.
    let now = store.latest();
    let is_unchanged = now.id == before.id && now.files.paths(Kind::Schema).eq(before.files.paths(Kind::Schema));
    (is_unchanged && !sure.is_empty()).then(|| {
        store.update(|workspace| sure.iter().for_each(|offer| workspace.use_set(&offer.name, &offer.files)));
        all_of(sure.iter().map(|offer| quote(&offer.name)))
    })
}

/// The files of every set that has some of those that the link in `workspace` named.
pub async fn sets_named_by(store: &Store, workspace: &Workspace) -> Vec<Files> {
    let (Some(missing), mut found) = (&workspace.view.missing, Vec::new()) else { return Vec::new() };
    for (head, set) in sets_for(store, |namespaces| !namespaces.is_disjoint(&missing.namespaces)).await {
        if missing.files.values().any(|fingerprint| set.fingerprints.contains(fingerprint)) {
            found.extend(load(&head.id).await);
        }
    }
    found
}
