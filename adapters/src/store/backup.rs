//! Backup and restore. A backup is one SQLite file, whichever database it came from, so the
//! ordinary migrations upgrade it too.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use flicker_domain::{Error, Result};
use futures_util::TryStreamExt;
use sea_orm::{
    ConnectionTrait, DatabaseTransaction, EntityTrait, IntoActiveModel, IsolationLevel, ModelTrait,
    PaginatorTrait, TransactionTrait, Value,
};

use super::mapping::ORG;
use super::queue::Queue;
use super::tables::{
    assignment, assignment_time, binding, content, credential, entry, event, folder, holding,
    indirect_assignment, lapse, mandate, member, note, org, password, project, proposal, sighting,
    sign_in_policy, trust, version,
};
use super::{Database, Stored};
use crate::files::{self, Failure};

const BATCH_ROWS: usize = 1_000;
const BATCH_BYTES: usize = 8 << 20;

impl Database {
    /// Writes every org, as of one moment, to a file that does not exist yet. Sign-ins and
    /// invitations are left out.
    pub async fn back_up(&self, path: &Path) -> Result<()> {
        if path.symlink_metadata().is_ok() {
            return Err(Error::conflict(format!("{} exists", path.display()))
                .hint("name a new file, so that no earlier backup is lost"));
        }
        if org::Entity::find().count(&self.pool).await.stored()? == 0 {
            return Err(Error::not_found(
                "the database holds no library, so there is nothing to back up",
            )
            .hint("check `--database`"));
        }
        let scratch =
            tempfile::tempdir_in(files::private_folder_of(path)?).cannot("write beside", path)?;
        let draft = scratch.path().join("backup");
        let backup = Self::open_file(&draft, 1).await?;
        backup.copy_from(self).await?;
        backup
            .pool
            .execute_unprepared("PRAGMA journal_mode = DELETE")
            .await
            .stored()?;
        backup.close().await;
        std::fs::rename(&draft, path).cannot("write", path)
    }

    /// Lists the entries whose content no longer matches its digest. Personal entries are listed
    /// without their names.
    #[doc(hidden)]
    pub async fn damaged_entries(&self) -> Result<Vec<String>> {
        let mut intact = BTreeSet::new();
        let mut contents = Box::pin(content::Entity::find().stream(&self.pool).await.stored()?);
        while let Some(row) = contents.try_next().await.stored()? {
            if row.is_intact() {
                intact.insert((row.org_id, row.digest));
            }
        }
        // The stream holds a connection, and the pool may have only one.
        drop(contents);
        let mut holdings = holding::Entity::find().all(&self.pool).await.stored()?;
        holdings.retain(|holding| !intact.contains(&(holding.org_id, holding.digest.clone())));
        let mut names = Vec::new();
        for (id, org_id) in holdings
            .iter()
            .map(|holding| (holding.entry_id, holding.org_id))
            .collect::<BTreeSet<_>>()
        {
            let entry = entry::Entity::find_by_id(id)
                .one(&self.pool)
                .await
                .stored()?;
            let org = org::Entity::find_by_id(org_id)
                .one(&self.pool)
                .await
                .stored()?;
            names.extend(entry.zip(org).map(|(entry, org)| match entry.owner_id {
                ORG => format!("{}/{} of {}", entry.kind, entry.name, org.slug),
                _ => format!("a personal {} in {}", entry.kind, org.slug),
            }));
        }
        Ok(names)
    }

    /// Fills a database that holds nothing yet. Libraries keep their ids, so locks stay valid.
    pub async fn restore(&self, path: &Path) -> Result<()> {
        let mut header = [0; 15];
        if std::fs::File::open(path)
            .cannot("read", path)?
            .read_exact(&mut header)
            .is_err()
            || header != *b"SQLite format 3"
        {
            return Err(
                Error::invalid(format!("{} is not a backup", path.display()))
                    .hint("make one with `flicker admin backup FILE`"),
            );
        }
        // An older backup is migrated, and the user's file must stay as it is.
        let scratch = files::private_scratch()?;
        let copy = scratch.path().join("backup");
        std::io::copy(
            &mut std::fs::File::open(path).cannot("read", path)?,
            &mut files::create(&copy, &[], 0o600).cannot("copy", path)?,
        )
        .cannot("copy", path)?;
        let with_original_path = |error: Error| {
            Error::invalid(
                error
                    .message
                    .replace(&*copy.to_string_lossy(), &path.to_string_lossy()),
            )
        };
        let backup = Self::open_file(&copy, 1)
            .await
            .map_err(with_original_path)?;
        if org::Entity::find().count(&backup.pool).await.stored()? == 0 {
            return Err(Error::invalid(format!(
                "{} holds no library",
                path.display()
            )));
        }
        self.copy_from(&backup).await?;
        backup.close().await;
        Ok(())
    }

    /// Copies a consistent snapshot of `source` into this database, which must be unused.
    async fn copy_from(&self, source: &Self) -> Result<()> {
        let isolation = (!source.is_sqlite()).then_some(IsolationLevel::RepeatableRead);
        let from = &source
            .pool
            .begin_with_config(isolation, None)
            .await
            .stored()?;
        let write = self.begin_write(Queue::All).await?;
        let to = &write.tx;
        // The embedded org appears on first use with no event, and every other change logs one.
        if event::Entity::find().count(to).await.stored()? > 0 {
            return Err(
                Error::conflict("this database is in use, and a restore replaces nothing")
                    .hint("pass `--database` with a new, empty one"),
            );
        }
        member::Entity::delete_many().exec(to).await.stored()?;
        org::Entity::delete_many().exec(to).await.stored()?;
        macro_rules! copy {
            ($($table:ident),*) => {$( copy::<$table::Entity>(from, to).await?; )*};
        }
        copy!(
            org,
            member,
            password,
            credential,
            project,
            entry,
            version,
            content,
            holding,
            assignment,
            lapse,
            mandate,
            event,
            note,
            proposal,
            indirect_assignment,
            assignment_time,
            sighting,
            folder,
            sign_in_policy,
            binding,
            trust
        );
        // PostgreSQL's sequences do not advance when rows are inserted with explicit ids.
        if !self.is_sqlite() {
            for table in [
                "orgs", "members", "entries", "lapses", "events", "notes", "trusts",
            ] {
                let next_id = format!(
                    "SELECT setval(pg_get_serial_sequence('{table}', 'id'), COALESCE(MAX(id), 0) \
                     + 1, false) FROM {table}"
                );
                to.execute_unprepared(&next_id).await.stored()?;
            }
        }
        write.commit().await
    }
}

async fn copy<E: EntityTrait>(from: &DatabaseTransaction, to: &DatabaseTransaction) -> Result<()>
where
    E::Model: IntoActiveModel<E::ActiveModel> + Send + Sync,
    E::ActiveModel: Send,
{
    let mut rows = std::pin::pin!(E::find().stream(from).await.stored()?);
    let (mut batch, mut bytes) = (Vec::new(), 0);
    loop {
        let row = rows.try_next().await.stored()?;
        let is_last = row.is_none();
        if let Some(row) = row {
            bytes += size_of_row::<E>(&row);
            batch.push(row.into_active_model());
        }
        if !batch.is_empty() && (is_last || batch.len() >= BATCH_ROWS || bytes >= BATCH_BYTES) {
            E::insert_many(std::mem::take(&mut batch))
                .exec_without_returning(to)
                .await
                .stored()?;
            bytes = 0;
        }
        if is_last {
            return Ok(());
        }
    }
}

fn size_of_row<E: EntityTrait>(row: &E::Model) -> usize {
    let size = |column| match row.get(column) {
        Value::Bytes(Some(bytes)) => bytes.len(),
        Value::String(Some(text)) => text.len(),
        _ => 8,
    };
    <E::Column as sea_orm::Iterable>::iter().map(size).sum()
}
