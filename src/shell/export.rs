//! Takes a workspace elsewhere as a zip or a command line.

use yew::Callback;

use crate::browser::{self, disk};
use crate::hooks::{Notice, Store};
use crate::state::Files;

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
