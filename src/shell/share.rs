//! Makes a link of the workspace: with all its files, or else naming its schemas.

use std::cell::RefCell;
use std::rc::Rc;

use xmlproof_diagnostics::wording::{all_of, count, quote};
use xmlproof_protocol::Kind;
use xmlproof_protocol::survey::ListSchemas;
use xmlproof_protocol::validate::Check;

use super::export::workspace_zip;
use crate::browser::{self, address};
use crate::hooks::{Notice, Store, library};
use crate::state::named::{Findings, Shortened, shorten};
use crate::state::{Workspace, file_name, link};

const TOO_LONG: &str =
    "These files make a link too long to travel. Send them as a zip, which opens here with one drop.";

pub async fn share(store: &Store) {
    let workspace = store.latest();
    let made = match link::encode(&workspace, link::USUAL) {
        Some(fragment) => {
            let copied = browser::copy(&address::with_fragment(&fragment)).await;
            Ok((Shortened { fragment, missing: workspace.view.missing.clone(), left_out: Vec::new() }, copied))
        }
        None => copy_shortened(store, workspace.clone()).await,
    };
    match made {
        Ok((link, copied)) => {
            // After an edit or a switch, the link no longer says what the page shows.
            if store.latest().id == workspace.id && store.latest().files == workspace.files {
                address::replace(&link.fragment, &workspace.id);
            }
            store.notify(describe(store, &workspace, &link, copied));
        }
        Err(reason) => store.notify(Notice::failed(reason).with_action("Download zip", workspace_zip(store))),
    }
}

async fn copy_shortened(store: &Store, workspace: Rc<Workspace>) -> Result<(Shortened, bool), String> {
    let made = Rc::new(RefCell::new(None));
    let (store, slot) = (store.clone(), made.clone());
    let (_, copied) = browser::copy_when_ready(async move {
        let link = shortened(&store, &workspace).await?;
        Ok(address::with_fragment(&slot.borrow_mut().insert(link).fragment))
    })
    .await?;
    Ok((made.take().ok_or(TOO_LONG)?, copied))
}

async fn shortened(store: &Store, workspace: &Workspace) -> Result<Shortened, String> {
    let stopped = |reason| format!("The engine stopped: {reason}");
    let files = workspace.files.filtered(|_, file| !file.is_streamed());
    let used = store.engine().ask(&files, &ListSchemas(workspace.choices())).await.map_err(stopped)?;
    let checked = store.engine().ask(&files, &Check(workspace.schema_choice())).await.map_err(stopped)?;
    let findings = Findings::new(workspace, &checked)
        .filter(|_| files.get(workspace.shown(Kind::Document).unwrap_or_default()).is_some());
    let sets = library::sets().await;
    let sets: Vec<_> = sets.iter().map(|(head, set)| (head.name.as_str(), set)).collect();
    shorten(workspace, &used, &sets, findings).ok_or_else(|| TOO_LONG.into())
}

fn describe(store: &Store, workspace: &Workspace, link: &Shortened, copied: bool) -> Notice {
    let mut text = if copied { "Link copied." } else { "The link is in the address bar." }.to_owned();
    text += &match &link.missing {
        Some(missing) => format!(
            " It names the schemas of {}. A reader who has them gets a live check, and any other sees your findings.",
            missing.wanted()
        ),
        None => " It holds the files themselves, so no server sees them.".to_owned(),
    };
    let is_schema = |path: &&String| workspace.files.get(path).is_some_and(|file| file.kind.judges_documents());
    let (unused, others): (Vec<_>, Vec<_>) = link.left_out.iter().partition(is_schema);
    if !unused.is_empty() {
        text += &format!(
            " It leaves out {} that no document uses.",
            count(
                unused.len() as u64,
                if workspace.shown(Kind::Rules).is_some() { "schema or rule file" } else { "schema file" }
            )
        );
    }
    let mut warnings = String::new();
    if !others.is_empty() {
        warnings += &format!(" It has no room for {}.", all_of(others.iter().map(|path| quote(file_name(path)))));
    }
    if workspace.files.streamed().next().is_some() {
        warnings +=
            &format!(" It leaves out what is read from your disk: {}.", all_of(workspace.files.streamed().map(quote)));
    }
    if link.fragment.len() > link::USUAL {
        warnings += " It is so long that some chat programs will cut it.";
    }
    match warnings.is_empty() {
        true => Notice::done(text),
        false => Notice::failed(text + &warnings).with_action("Download zip", workspace_zip(store)),
    }
}
