//! The calls that compute a checkout's files for a client that has no projectors of its own.

use flicker_domain::Result;
use flicker_domain::harness::{FileFacts, RepoFacts};
use flicker_domain::library::Library;
use flicker_domain::model::{Owner, RelPath, Surface};
use flicker_domain::view::{Body, ProjectView};
use flicker_proto::{Wire, v1};

use super::Api;

impl Api {
    pub(super) async fn list_harnesses(
        &self,
        request: v1::ViewRequest,
    ) -> Result<v1::ListHarnessesResponse> {
        self.library.whoami(self.view(request.view)?).await?;
        let known = &self.app.harnesses;
        let [paths, inspected_paths] = [known.project_paths(), known.inspected_paths()]
            .map(|paths| Vec::from_iter(paths).to_wire());
        Ok(v1::ListHarnessesResponse {
            harnesses: known.ids().to_wire(),
            paths,
            inspected_paths,
        })
    }

    pub(super) async fn project_checkout(
        &self,
        request: v1::ProjectCheckoutRequest,
    ) -> Result<v1::ProjectCheckoutResponse> {
        let known = &self.app.harnesses;
        let enabled = if request.harnesses.is_empty() {
            known.default_set()
        } else {
            known.select(&request.harnesses)?
        };
        let mut facts = RepoFacts::default();
        for file in request.files {
            let path: RelPath = file.path.parse()?;
            if let Some(real) = Option::<RelPath>::from_wire(file.real_path)? {
                facts.links.insert(path.clone(), real);
            }
            facts.files.insert(
                path,
                FileFacts {
                    text: file.text,
                    ignored: file.ignored,
                },
            );
        }
        let skill_index = known.select(&request.skill_index)?.ids();
        let view = ProjectView::fetch(
            &self.library,
            known,
            Owner::Org,
            Some(&request.project.parse()?),
        )
        .await?;
        let surface = Option::<Surface>::from_wire(request.surface)?.unwrap_or_default();
        let layer = view.shared_output(&enabled, surface, &facts, skill_index)?;

        let gaps = layer.gaps.iter().map(ToString::to_string).collect();
        let mut answer = v1::ProjectCheckoutResponse {
            revision: view.snapshot.revision.0.clone(),
            gaps,
            ..Default::default()
        };
        for wanted in &layer.wanted {
            let group = wanted.holder.to_string();
            let path = wanted.spot.place.to_string();
            match (
                &wanted.body,
                known.config_at(&wanted.spot.place, &facts.homes),
            ) {
                (Body::Value(value) | Body::Default(value), Some(config)) => {
                    let mode = if wanted.spot.item.is_some() {
                        "append"
                    } else if matches!(wanted.body, Body::Default(_)) {
                        "default"
                    } else {
                        "set"
                    };
                    let syntax = config.syntax.to_string();
                    let seed = config.seed.into();
                    let key = wanted.spot.key.clone();
                    answer.keys.push(v1::WantedKey {
                        holder: group,
                        path,
                        syntax,
                        seed,
                        key,
                        value_json: value.to_string(),
                        mode: mode.into(),
                    });
                }
                (body, _) => {
                    let content = if let Body::Bytes(bytes) = body {
                        Some(bytes.clone())
                    } else {
                        None
                    };
                    answer.files.push(v1::WantedFile {
                        holder: group,
                        path,
                        digest: wanted.print.exact.to_wire(),
                        content,
                        executable: wanted.executable,
                    });
                }
            }
        }
        Ok(answer)
    }
}
