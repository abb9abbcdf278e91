//! The ways to take a workspace elsewhere: as a link, a zip or a command line.

use xmlproof_diagnostics::wording::{all_of, quote};
use yew::Callback;

use crate::browser::{self, address, disk};
use crate::hooks::{Notice, Store};
use crate::state::{Files, link};

pub async fn share(store: &Store) {
    let workspace = store.latest();
    let Some(fragment) = link::encode(&workspace) else {
        let notice = Notice::failed(
            "These files make a link too long to travel. Send them as a zip, which opens here with one drop.",
        );
        return store.notify(notice.with_action("Download zip", workspace_zip(store)));
    };
    address::replace(&fragment, &workspace.id);
    let copied = browser::copy(&address::with_fragment(&fragment)).await;
    let done = if copied { "Link copied." } else { "The link is in the address bar." };
    let left_out = all_of(workspace.files.streamed().map(quote));
    store.notify(if left_out.is_empty() {
        Notice::done(format!("{done} It holds the files themselves, so no server sees them."))
    } else {
        Notice::failed(format!("{done} It leaves out what is read from your disk: {left_out}."))
    });
}

pub fn workspace_zip(store: &Store) -> Callback<()> {
    store.spawn(async |store, ()| {
        let workspace = store.latest();
        zip(store, workspace.name(), &store.takeaway().files(&workspace)).await;
    })
}

pub async fn zip(store: &Store, name: &str, files: &Files) {
    if let Err(reason) = disk::download_zip(name, files).await {
        store.notify(Notice::failed(format!("Could not make the zip: {reason}.")));
    }
}

pub async fn copy_command(store: &Store) {
    let command = store.takeaway().command();
    let command = async { command.await.ok_or_else(|| "The tab was closed before its command was known.".to_owned()) };
    store.notify(match browser::copy_when_ready(command).await {
        Ok((command, true)) => Notice::done(format!("Copied `{command}`")),
        Ok((command, false)) => {
            Notice::failed(format!("This browser does not allow copying. The command is `{command}`"))
        }
        Err(reason) => Notice::failed(reason),
    });
}
