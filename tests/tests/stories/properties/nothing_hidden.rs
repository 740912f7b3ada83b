use super::untidy::Piece;
use super::{Project, projects};
use crate::seeded;

#[test]
fn after_an_import_all_that_a_harness_loads_is_managed_or_named() {
    seeded::check(projects(), async |project| {
        let project = Project::new(project).await;
        let real = |path: &str| project.repo.root.join(path).canonicalize().ok();
        let real_before: Vec<_> = project
            .planted
            .iter()
            .map(|planted| real(&planted.path))
            .collect();
        let imported = project.import_all(false).await;
        let adopted = imported
            .adoptions
            .iter()
            .flat_map(|(key, places)| places.iter().map(move |place| (key, place)));

        for (planted, real_path) in project.planted.iter().zip(real_before) {
            let name = match planted.piece {
                Piece::Foreign(_) => continue,
                Piece::Server { name, .. } => name,
                _ => "",
            };
            let is_this = |path: &str| path == planted.path || real(path) == real_path;
            let is_adopted = adopted
                .clone()
                .any(|(key, place)| is_this(place.as_str()) && key.name.as_str().contains(name));
            let is_named = imported
                .left
                .iter()
                .any(|reason| reason.contains(name) && reason.split([' ', ',', ':']).any(is_this));
            assert!(
                is_adopted || is_named,
                "{} {name} is neither adopted nor in {:#?}",
                planted.path,
                imported.left
            );
        }
    });
}
