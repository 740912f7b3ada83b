//! How a harness packages plugins, so that one can be installed for every harness.

/// Where one harness's plugins keep their parts. Start from [`PluginFormat::new`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PluginFormat {
    /// The manifest's path in a plugin.
    pub manifest: &'static str,
    /// The key of the manifest's object that lists the parts, if they are not at its top.
    pub key: Option<&'static str>,
    /// The path of the list of plugins in a marketplace.
    pub marketplace: Option<&'static str>,
    /// The variable that holds the plugin's folder.
    pub root_variable: Option<&'static str>,
    /// The variable that holds a folder for the plugin's own data.
    pub data_variable: Option<&'static str>,
    /// Whether the skills, hooks and servers that a manifest names add to those in the default
    /// places. Otherwise they replace them.
    pub adds_to_defaults: bool,
}

impl PluginFormat {
    pub const fn new(manifest: &'static str) -> Self {
        Self {
            manifest,
            key: None,
            marketplace: None,
            root_variable: None,
            data_variable: None,
            adds_to_defaults: false,
        }
    }
}
