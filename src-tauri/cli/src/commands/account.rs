use crate::{
    input,
    output::{self, Output, age, in_words},
    table::{self, or_dash},
};
use nodeyard_engine::{
    CloudInfo, Code, Engine, Error, Result, ScopeChoice, SecretString,
    accounts::{self, AccountView, Keep, Keeping, NewAccount, Renewal, Setting, SignIn, Source},
};
use nodeyard_model::words;
use std::{path::PathBuf, sync::Arc};

const ADD_EXAMPLES: &str = "\
Examples:
  nodeyardctl account add prod --cloud yandex --from key.json
  nodeyardctl account add dev --cloud yandex --from ~/.config/yandex-cloud/config.yaml --profile dev
  yc iam create-token | nodeyardctl account add quick --cloud yandex --token-stdin
  nodeyardctl account add data --cloud selectel --from rc.sh --link --read-only";

const SIGN_IN_EXAMPLES: &str = "\
Examples:
  nodeyardctl account sign-in prod --from new-key.json
  nodeyardctl account sign-in data --password-stdin < password.txt";

/// Add, list, change, renew and remove cloud accounts
#[derive(clap::Subcommand)]
pub enum Account {
    /// Sign in to a cloud and keep the account
    #[command(after_help = ADD_EXAMPLES)]
    Add(Add),
    /// List the accounts and how their last sync went
    List,
    /// Renew an account's credential or password, keeping its fleet and runs
    #[command(after_help = SIGN_IN_EXAMPLES)]
    SignIn {
        name: String,
        #[command(flatten)]
        credential: Credential,
    },
    /// Change what an account covers, or whether it may write
    #[command(after_help = "Example:\n  nodeyardctl account set prod --scope b1g… --read-only")]
    Set(Set),
    /// Forget an account's credential and cached fleet; nothing changes in the cloud
    Remove { name: String },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Add {
    /// What to call the account
    name: String,
    #[arg(long, help = cloud_help())]
    cloud: String,
    #[command(flatten)]
    credential: Credential,
    /// A folder or project to use; with none, all that the account can see
    #[arg(long, value_name = "ID")]
    scope: Vec<String>,
    /// A cluster to read even if the cloud does not list it, by name or id
    #[arg(long, value_name = "ID")]
    cluster: Vec<String>,
    #[arg(long, help = region_help())]
    region: Option<String>,
    /// Refuse every change through this account
    #[arg(long)]
    read_only: bool,
}

#[derive(clap::Args)]
pub struct Set {
    name: String,
    #[command(flatten)]
    changes: Changes,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Changes {
    /// The folders or projects to use, in place of the present ones
    #[arg(long, value_name = "ID")]
    scope: Vec<String>,
    /// The clusters to read even if unlisted, in place of the present ones
    #[arg(long, value_name = "ID")]
    cluster: Vec<String>,
    /// Read only the clusters that the cloud lists
    #[arg(long, conflicts_with = "cluster")]
    no_clusters: bool,
    /// Refuse every change through this account
    #[arg(long)]
    read_only: bool,
    /// Allow changes through this account
    #[arg(long, conflicts_with = "read_only")]
    read_write: bool,
}

#[derive(clap::Args)]
pub struct Credential {
    /// A service-account key, Google user credentials, a `yc` configuration or an openrc file
    #[arg(long, value_name = "FILE", group = "source")]
    from: Option<PathBuf>,
    /// Read a token from standard input
    #[arg(long, group = "source", conflicts_with_all = ["profile", "link", "password_stdin"])]
    token_stdin: bool,
    /// The profile to take from FILE, in place of its current one
    #[arg(long, value_name = "NAME", requires = "from")]
    profile: Option<String>,
    /// Store no secret: read FILE on each use, and any password from OS_PASSWORD
    #[arg(long, requires = "from")]
    link: bool,
    /// Read the password from standard input, in place of OS_PASSWORD or a prompt
    #[arg(long)]
    password_stdin: bool,
    /// Send every call to this address, in place of the cloud's own hosts
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
}

fn cloud_help() -> String {
    let ids: Vec<_> = nodeyard_engine::catalog().clouds.iter().map(|it| it.id.into()).collect();
    format!("The account's cloud: {}", words::list(&ids, "or"))
}

fn region_help() -> String {
    let of_cloud = |cloud: &CloudInfo| {
        let ids: Vec<_> = cloud.regions.iter().map(|region| region.id.into()).collect();
        (!ids.is_empty()).then(|| format!("; for {}, {}", cloud.id, words::list(&ids, "or")))
    };
    let regions: String = nodeyard_engine::catalog().clouds.iter().filter_map(of_cloud).collect();
    format!("The region, where the credential does not say{regions}")
}

impl Account {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        match self {
            Account::Add(add) => {
                let account = add.run(engine).await.map_err(pointing_to_link)?;
                out.answer(&account, || signed_in(&account));
            }
            Account::SignIn { name, credential } => {
                let account = renew(engine, &name, credential).await.map_err(pointing_to_link)?;
                out.answer(&account, || signed_in(&account));
            }
            Account::Set(Set { name, changes }) => {
                let scopes = named(engine, &name)?.settings.scopes;
                engine.change_account(&name, changes.made_to(&scopes))?;
                let account = named(engine, &name)?;
                out.answer(&account, || covering(&account));
            }
            Account::List => {
                let views = engine.accounts()?;
                let flat: Vec<_> = views.iter().map(flattened).collect();
                out.answer(&flat, || overview(&views));
            }
            Account::Remove { name } => {
                engine.remove_account(&name)?;
                let removed = serde_json::json!({ "removed": name });
                out.answer(&removed, || {
                    vec![format!("Removed {name}. Its runs and history stay.")]
                });
            }
        }
        Ok(())
    }
}

impl Add {
    async fn run(self, engine: &Arc<Engine>) -> Result<accounts::Account> {
        let Add { name, cloud, credential, scope, cluster, region, read_only } = self;
        let source = credential.source()?;
        let source = source.ok_or_else(|| Error::invalid("Give --from or --token-stdin."))?;
        let password = credential.password(needs_password(&cloud, &source)?)?;
        let _spinner = output::spinner("Signing in");
        let new = NewAccount {
            name,
            keep: if credential.link { Keep::Linked } else { Keep::Sealed },
            sign_in: SignIn { cloud, source, password, endpoint: credential.endpoint, region },
            clusters: cluster,
            scopes: scope.into_iter().map(|id| ScopeChoice { id, name: None }).collect(),
            read_only,
            colour: None,
        };
        engine.add_account(new).await
    }
}

impl Changes {
    /// A scope that the account has keeps its name.
    fn made_to(self, scopes: &[ScopeChoice]) -> Vec<Setting> {
        let mut changes = vec![];
        if !self.scope.is_empty() {
            let known = |id: &String| scopes.iter().find(|it| it.id == *id).cloned();
            let choice = |id| known(&id).unwrap_or(ScopeChoice { id, name: None });
            changes.push(Setting::Scopes(self.scope.into_iter().map(choice).collect()));
        }
        if self.no_clusters || !self.cluster.is_empty() {
            changes.push(Setting::Clusters(self.cluster));
        }
        if self.read_only || self.read_write {
            changes.push(Setting::ReadOnly(!self.read_write));
        }
        changes
    }
}

fn named(engine: &Engine, name: &str) -> Result<accounts::Account> {
    let mut accounts = engine.accounts()?.into_iter().map(|view| view.account);
    let unknown = || Error::invalid(format!("There is no account \"{name}\"."));
    accounts.find(|account| account.name == name).ok_or_else(unknown)
}

async fn renew(engine: &Arc<Engine>, name: &str, given: Credential) -> Result<accounts::Account> {
    let account = named(engine, name)?;
    let source = given.source()?;
    let (needed, linked) = match &source {
        Some(source) => (needs_password(&account.cloud, source)?, given.link),
        None => (account.needs_password, matches!(account.keeping, Keeping::Linked { .. })),
    };
    let password = given.password(needed)?;
    let keep = if linked { Keep::Linked } else { Keep::Sealed };
    let _spinner = output::spinner("Signing in");
    engine.sign_in_again(name, Renewal { source, password, endpoint: given.endpoint, keep }).await
}

impl Credential {
    fn source(&self) -> Result<Option<Source>> {
        if self.token_stdin {
            return Ok(Some(Source::Token { token: input::secret("token")? }));
        }
        Ok(self.from.clone().map(|path| Source::File { path, profile: self.profile.clone() }))
    }

    fn password(&self, needed: bool) -> Result<Option<SecretString>> {
        let exported = std::env::var("OS_PASSWORD").ok().filter(|it| !it.is_empty());
        match exported {
            _ if self.password_stdin => input::secret("password").map(Some),
            _ if !needed => Ok(None),
            Some(password) => Ok(Some(password.into())),
            None if input::is_interactive() => input::secret("password").map(Some),
            None => Err(Error::invalid(
                "This account needs a password. Use --password-stdin, or set OS_PASSWORD.",
            )),
        }
    }
}

fn needs_password(cloud: &str, source: &Source) -> Result<bool> {
    let Source::File { path, profile } = source else { return Ok(false) };
    let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
    let file = accounts::inspect_file(cloud, &path)?;
    let offer = file.offers.iter().find(|offer| profile.is_none() || offer.profile == *profile);
    Ok(file.cloud == cloud && offer.is_some_and(|offer| offer.needs_password))
}

fn pointing_to_link(error: Error) -> Error {
    if error.code != Code::NoKeyring {
        return error;
    }
    let advice = "Nothing was stored. Use --from FILE --link, which needs no keyring.";
    Error::new(error.code, format!("{error} {advice}"))
}

fn scopes(account: &accounts::Account) -> String {
    let scopes = account.settings.scopes.iter().map(|it| it.name.as_ref().unwrap_or(&it.id));
    words::list(&scopes.cloned().collect::<Vec<_>>(), "and")
}

fn access(account: &accounts::Account) -> &'static str {
    if account.settings.read_only { "read-only" } else { "read-write" }
}

fn covering(account: &accounts::Account) -> Vec<String> {
    let (name, clusters) = (&account.name, &account.settings.clusters);
    let mut lines = vec![format!("{name} is {}, and covers {}.", access(account), scopes(account))];
    if !clusters.is_empty() {
        lines.push(format!("It reads {} even if unlisted.", words::list(clusters, "and")));
    }
    lines
}

fn signed_in(account: &accounts::Account) -> Vec<String> {
    let mut lines = vec![format!("{} is signed in, and covers {}.", account.name, scopes(account))];
    if let Keeping::Linked { path, .. } = &account.keeping {
        let password = if account.needs_password { " and OS_PASSWORD" } else { "" };
        lines.push(format!("No secret is stored. Each use reads {}{password}.", path.display()));
    }
    lines.push("`nodeyardctl sync` reads its groups.".into());
    lines
}

/// An account and the state of its sync as one object.
pub fn flattened(view: &AccountView) -> serde_json::Value {
    let mut flat = serde_json::json!(view);
    if let Some(fields) = flat.as_object_mut()
        && let Some(serde_json::Value::Object(account)) = fields.remove("account")
    {
        fields.extend(account);
    }
    flat
}

pub fn overview(views: &[AccountView]) -> Vec<String> {
    if views.is_empty() {
        return vec!["There are no accounts. `nodeyardctl account add` adds one.".into()];
    }
    let row = |AccountView { account, status, synced_at, groups, .. }: &AccountView| {
        let linked = matches!(account.keeping, Keeping::Linked { .. });
        [
            account.name.clone(),
            account.cloud.clone(),
            format!("{}{}", account.method, if linked { ", linked" } else { "" }),
            access(account).into(),
            match status {
                accounts::AccountStatus::Loading => "not synced".into(),
                status => in_words(status),
            },
            groups.to_string(),
            or_dash(synced_at.map(age)),
        ]
    };
    let titles = ["NAME", "CLOUD", "CREDENTIAL", "ACCESS", "STATUS", "GROUPS", "SYNCED"];
    table::titled(titles, views.iter().map(row))
}

/// Each cause of a failed or partial sync, as a sentence.
pub fn problems(views: &[AccountView]) -> Vec<String> {
    let each =
        views.iter().flat_map(|view| view.problems.iter().map(|it| (&view.account.name, it)));
    each.map(|(account, it)| format!("{account} ({}): {}", it.scope, it.message)).collect()
}
