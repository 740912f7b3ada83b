use crate::Sandbox;

/// A bare repository, and a colleague's clone of it.
pub struct GitRemote {
    pub path: String,
    pub bare: Sandbox,
    pub clone: Sandbox,
}

impl GitRemote {
    /// Makes both beside `lead`'s folder.
    pub fn new(lead: &Sandbox, name: &str) -> Self {
        let bare = lead.at(&format!("../remotes/{name}.git"));
        bare.git("init -q --bare -b main");
        let path = bare.root.display().to_string();
        let clone = lead.at(&format!("../clones/{name}"));
        clone.git("init -q -b main");
        clone.git(&format!("remote add origin {path}"));
        Self { path, bare, clone }
    }

    /// Binds a folder of the clone to a project, syncs it and pushes that.
    pub fn add_project(&self, folder: &str, name: &str, flags: &str) {
        let project = self.clone.at(folder);
        project.ok(&format!("project use {name} {flags}"));
        project.ok(&format!(
            "project set {name} --remote {} --path {folder}",
            self.path
        ));
        project.ok("harness sync");
        self.push();
    }

    pub fn push(&self) {
        self.clone.commit();
        self.clone.git("push -q origin HEAD");
    }

    pub fn merge(&self, branch: &str) {
        self.clone
            .git(&format!("pull -q --no-rebase --no-edit origin {branch}"));
        self.clone.git("push -q origin HEAD");
    }

    /// Each branch with its commit.
    pub fn branches(&self) -> String {
        self.bare.git("show-ref --heads")
    }

    /// A file, named as `BRANCH:PATH`.
    pub fn file(&self, name: &str) -> String {
        self.bare.git(&format!("show {name}"))
    }
}
