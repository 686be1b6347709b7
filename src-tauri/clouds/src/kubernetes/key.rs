//! What opens a cluster: one context of a kubeconfig, whoever made it.

mod client;

use super::{Door, limits, plugin};
use crate::{
    Error, ErrorKind, Result,
    http::{address, way},
    input::invalid,
    wire::one_line,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use jsonwebtoken::{Algorithm, EncodingKey, crypto::sign};
use kube::config::{AuthInfo, Cluster, Kubeconfig, KubeconfigError};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::json;
use specta::Type;
use std::path::Path;
use url::Url;

/// It has no `Debug`, as it holds credentials.
pub struct Key {
    server: Url,
    cluster: Cluster,
    user: AuthInfo,
}

/// What a kubeconfig asks for beyond a connection to its server.
#[derive(Clone, Debug, PartialEq, Serialize, Type)]
pub struct Demands {
    /// The server that receives whatever comes of it.
    pub host: String,
    pub lines: Vec<String>,
    /// Stands for exactly these demands, masked values included.
    pub digest: String,
}

/// The names of the contexts in a file, or else in the kubeconfig that `kubectl` would use.
pub fn contexts(file: Option<&Path>) -> Result<Vec<String>> {
    Ok(read(file)?.contexts.into_iter().map(|it| it.name).collect())
}

fn read(file: Option<&Path>) -> Result<Kubeconfig> {
    let title = file.map_or("Your kubeconfig".into(), |it| it.display().to_string());
    limits::check_kubeconfig(file)?;
    file.map_or_else(Kubeconfig::read, Kubeconfig::read_from).map_err(|it| unreadable(&title, it))
}

/// The parser's own message quotes the file, so only its line is told.
fn unreadable(title: &str, error: KubeconfigError) -> Error {
    invalid(match error {
        KubeconfigError::Parse(fault) => {
            let line = fault.location().map(|it| format!(": see line {}", it.line()));
            format!("{title} is not valid as a kubeconfig{}.", line.unwrap_or_default())
        }
        KubeconfigError::ReadConfig(cause, path)
            if cause.kind() == std::io::ErrorKind::NotFound =>
        {
            format!("{} does not exist. Choose a kubeconfig.", path.display())
        }
        KubeconfigError::ReadConfig(cause, path) => format!("{}: {cause}.", path.display()),
        other => format!("{title} cannot be used: {other}."),
    })
}

impl Key {
    pub fn of_context(file: Option<&Path>, context: &str) -> Result<Key> {
        Key::within(read(file)?, Some(context))
    }

    pub(crate) fn downloaded(text: &SecretString) -> Result<Key> {
        let config = Kubeconfig::from_yaml(text.expose_secret());
        let config = config.map_err(|it| unreadable("The cloud's kubeconfig", it))?;
        let context = config.current_context.clone().filter(|it| !it.is_empty());
        Key::within(config, context.as_deref())
    }

    /// `authority` is PEM. With none, the system's roots decide.
    pub(crate) fn bearer(server: Url, authority: Option<&str>, token: SecretString) -> Key {
        let cluster = Cluster {
            certificate_authority_data: authority.map(|it| STANDARD.encode(it)),
            ..Cluster::default()
        };
        Key { server, cluster, user: AuthInfo { token: Some(token), ..AuthInfo::default() } }
    }

    fn within(config: Kubeconfig, name: Option<&str>) -> Result<Key> {
        let lacks = |what: String| invalid(format!("The kubeconfig has no {what}."));
        let context =
            config.contexts.into_iter().find(|it| name.is_none_or(|name| it.name == name));
        let context = context.and_then(|it| it.context).ok_or_else(|| {
            lacks(name.map_or("context".into(), |it| format!("context \"{}\"", one_line(it))))
        })?;
        let cluster = config.clusters.into_iter().find(|it| it.name == context.cluster);
        let cluster = cluster.and_then(|it| it.cluster).unwrap_or_default();
        let server =
            cluster.server.as_ref().ok_or_else(|| lacks("server for the context".into()))?;
        let user = config.auth_infos.into_iter().find(|it| Some(&it.name) == context.user.as_ref());
        let user = user.and_then(|it| it.auth_info).unwrap_or_default();
        // The others run commands of their own, and kubectl has dropped them too.
        if let Some(provider) = user.auth_provider.as_ref().filter(|it| it.name != "oidc") {
            return Err(invalid(format!(
                "The kubeconfig signs in with the auth provider \"{}\", which is not supported. Use an exec plugin.",
                one_line(&provider.name)
            )));
        }
        let named = [
            &cluster.certificate_authority,
            &user.client_certificate,
            &user.client_key,
            &user.token_file,
        ];
        named.into_iter().flatten().try_for_each(|it| limits::check_size(it.as_ref()))?;
        Ok(Key { server: address::parse(server)?, cluster, user })
    }

    /// Refuses a server across the edge of loopback from the API that named it.
    pub(crate) fn beside(self, api: &Url) -> Result<Key> {
        match address::is_loopback(&self.server) == address::is_loopback(api) {
            true => Ok(self),
            false => Err(self.astray(api)),
        }
    }

    /// Refuses a server on another host than an endpoint that replaces all of the cloud's.
    pub(crate) fn at(self, endpoint: &Url) -> Result<Key> {
        match address::is_loopback(endpoint) || self.server.host() == endpoint.host() {
            true => self.beside(endpoint),
            false => Err(self.astray(endpoint)),
        }
    }

    /// A cloud that is simulated on this machine is never paired with a real cluster.
    pub fn for_account_at(self, endpoint: Option<&str>) -> Result<Key> {
        match endpoint.map(address::parse).transpose()?.filter(address::is_loopback) {
            Some(endpoint) => self.beside(&endpoint),
            None => Ok(self),
        }
    }

    fn astray(&self, api: &Url) -> Error {
        let (api, server) = (address::host(api), address::host(&self.server));
        invalid(format!(
            "The cluster is at {server}, which an account that uses {api} may not reach. Nothing was sent there."
        ))
    }

    pub fn demands(&self) -> Option<Demands> {
        let (cluster, user) = (&self.cluster, &self.user);
        let files = [
            &cluster.certificate_authority,
            &user.client_certificate,
            &user.client_key,
            &user.token_file,
        ];
        let proxy = cluster.proxy_url.as_ref().filter(|it| !it.is_empty());
        let proxy_host =
            |it| Url::parse(it).map_or("that it names".into(), |it| address::host(&it));
        let trusting = cluster.insecure_skip_tls_verify == Some(true);
        let lines: Vec<_> = (user.exec.iter().map(|it| format!("Run {}", plugin::shown(it))))
            .chain(files.into_iter().flatten().map(|it| format!("Read {}", plugin::quoted(it))))
            .chain(proxy.map(|it| format!("Connect through the proxy {}", proxy_host(it))))
            .chain(trusting.then(|| "Accept any certificate from the server".into()))
            .collect();
        let command =
            user.exec.as_ref().map(|it| json!([it.command, it.args, plugin::variables(it)]));
        let exact = json!([self.server.as_str(), command, files, proxy, trusting]).to_string();
        let host = address::host(&self.server);
        (!lines.is_empty()).then(|| Demands { host, lines, digest: digest(&exact) })
    }

    /// `approved` is the digest of the demands that the user agreed to.
    pub async fn open(self, approved: Option<&str>) -> Result<Door> {
        if self.demands().is_some_and(|it| Some(&*it.digest) != approved) {
            let message = "The cluster's kubeconfig asks for something that you have not approved. Set up its access to see what.";
            return Err(Error::new(ErrorKind::Denied, message));
        }
        let Key { server, mut cluster, mut user } = self;
        cluster.server = Some(server.to_string());
        if let Some(plugin) = user.exec.take() {
            plugin::sign_in(&plugin, &cluster, &mut user).await?;
        }
        user.token = user.token.map(|it| it.expose_secret().trim().into());
        let token = user.token.clone().filter(|it| !it.expose_secret().is_empty());
        if token.as_ref().is_some_and(|it| http::HeaderValue::from_str(it.expose_secret()).is_err())
        {
            return Err(invalid("The cluster's token holds characters that a token cannot."));
        }
        let (host, url) = (address::host(&server), server.clone());
        let through = way::through(client::proxy(&server, &cluster).as_deref());
        let client = tokio::task::spawn_blocking(move || client::build(&url, cluster, user)).await;
        let client =
            client.map_err(|it| invalid(format!("The kubeconfig cannot be used: {it}.")))?;
        Ok(Door { client: client?, server, host, through, token })
    }
}

/// From SHA-256, and short enough to pass on a command line.
fn digest(text: &str) -> String {
    let hash = EncodingKey::from_secret(&[0; 32])
        .and_then(|key| sign(text.as_bytes(), &key, Algorithm::HS256));
    hash.expect("any text can be hashed")
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(24)
        .collect()
}

/// Nothing here opens a key, so no server is called.
#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::Value as Json;

    fn key(cluster: Json, user: Json) -> Result<Key> {
        let config = json!({
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "clusters": [{"name": "a", "cluster": cluster}],
            "users": [{"name": "a", "user": user}],
        });
        Key::downloaded(&config.to_string().into())
    }

    #[test]
    fn a_credential_goes_over_https_and_never_past_a_custom_endpoint() {
        let (near, far) = ("http://127.0.0.1:1", "https://k8s.example");
        let at = |server: &str| key(json!({"server": server}), json!({"token": "t"}));
        assert!(at("http://k8s.example").is_err());
        for (server, api, beside, only) in [
            (near, "http://127.0.0.1:2", true, true),
            (far, "https://k8s.example:8443", true, true),
            (far, "https://api.example", true, false),
            (far, near, false, false),
            (near, far, false, false),
        ] {
            let api = api.parse().unwrap();
            assert_eq!(at(server).unwrap().beside(&api).is_ok(), beside, "{server} {api}");
            assert_eq!(at(server).unwrap().at(&api).is_ok(), only, "{server} {api}");
        }
        assert!(at(far).unwrap().for_account_at(Some(near)).is_err());
    }

    #[test]
    fn all_that_reaches_beyond_the_server_is_shown_with_its_credentials_masked() {
        let demands = |password: &str| {
            let cluster = json!({
                "server": "https://k8s.example",
                "proxy-url": "http://me:hunter2@proxy.example:3128",
                "insecure-skip-tls-verify": true,
            });
            let exec = json!({
                "command": "login",
                "args": ["--client-secret", password, "a b\u{202e}"],
                "env": [{"name": "OS_PASSWORD", "value": password}, {"name": "PATH", "value": "/x"}],
            });
            key(cluster, json!({"exec": exec, "tokenFile": "/a/token"})).unwrap().demands().unwrap()
        };
        let expected = [
            r#"Run OS_PASSWORD=[hidden] PATH=/x login --client-secret [hidden] "a b\u{202e}""#,
            "Read /a/token",
            "Connect through the proxy proxy.example:3128",
            "Accept any certificate from the server",
        ];
        assert_eq!(demands("hunter2").lines, expected);
        assert_ne!(demands("hunter2").digest, demands("other").digest);
        let hidden_command = json!({"auth-provider": {"name": "gcp", "config": {"cmd-path": "x"}}});
        assert!(key(json!({"server": "https://k8s.example"}), hidden_command).is_err());
    }
}
