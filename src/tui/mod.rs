pub struct Theme;
impl Theme {
    pub fn load(_: &str) -> Result<Self, String> {
        Ok(Self)
    }
}
pub enum Opening {
    Library,
    Scenario(String),
    Run(Box<crate::record::Run>),
}
pub struct Launch {
    pub theme: Theme,
    pub ascii: bool,
    pub by: Option<String>,
    pub hosts: crate::coordinator::Hosts,
    pub workspace: std::sync::Arc<crate::coordinator::Workspace>,
    pub opening: Opening,
}
pub struct Farewell {
    pub words: Vec<String>,
    pub interrupted: bool,
}
pub fn play(_: Launch) -> std::io::Result<Farewell> {
    Err(std::io::Error::other("x"))
}
