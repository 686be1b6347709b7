//! OpenStack's Keystone v3: password sign-in, token validation, projects and the catalog.

use serde_json::{Value, json};

use crate::{
    cloud::Credential,
    ids,
    json::{at, entries, list, text},
    wire::{Answer, Call, Reply},
    world::{Token, World},
};

const TOKEN_PREFIX: &str = "gAAAAAB";

/// One cloud's Keystone, with one user who has a role in one project.
pub struct Keystone {
    /// The path of the auth URL.
    pub path: &'static str,
    pub account: &'static str,
    pub user: Named,
    pub domain: Named,
    pub project: Named,
    /// The region that the rc file names.
    pub region: &'static str,
    pub token_hours: u32,
    pub file_name: &'static str,
    /// The lines of the rc file that only this cloud has.
    pub variables: &'static str,
    /// The services, given the sandbox's URL.
    pub catalog: fn(&str) -> Vec<Service>,
}

pub struct Named {
    pub id: &'static str,
    pub name: &'static str,
}

pub struct Service {
    pub kind: &'static str,
    pub name: &'static str,
    pub endpoints: Vec<Endpoint>,
}

pub struct Endpoint {
    pub interface: &'static str,
    pub region: &'static str,
    pub url: String,
}

impl Named {
    fn json(&self) -> Value {
        json!({"id": self.id, "name": self.name})
    }

    fn is(&self, reference: &Value) -> bool {
        reference["id"] == self.id || (reference["id"].is_null() && reference["name"] == self.name)
    }
}

fn error(code: u16, message: &str) -> Reply {
    let title =
        axum::http::StatusCode::from_u16(code).ok().and_then(|status| status.canonical_reason());
    Reply::new(code, json!({"error": {"code": code, "title": title, "message": message}}))
}

fn unauthorized() -> Reply {
    error(401, "The request you have made requires authentication.")
}

impl Keystone {
    pub fn serve(&self, world: &mut World, call: &Call) -> Option<Reply> {
        let answer = match (call.method.as_str(), call.uri.path().strip_prefix(self.path)?) {
            ("POST", "/auth/tokens") => self.sign_in(world, call),
            ("GET", "/auth/tokens") => self.validate(world, call),
            ("GET", "/auth/projects") => self.projects(world, call),
            _ => Err(error(404, "The resource could not be found.")),
        };
        Some(answer.unwrap_or_else(|refusal| refusal))
    }

    /// The caller's token, if it is this cloud's and still good.
    pub fn caller<'a>(&self, world: &'a World, call: &Call) -> Option<&'a Token> {
        self.token(world, call.header("x-auth-token")?)
    }

    fn token<'a>(&self, world: &'a World, text: &str) -> Option<&'a Token> {
        world.live_token(text).filter(|token| token.account == self.account)
    }

    fn password(&self, world: &mut World) -> String {
        world.secret(&format!("{} password", self.account))
    }

    /// An rc file that prompts for the password, as control panels give it.
    pub fn credential(&self, world: &mut World) -> Credential {
        let text = format!(
            r#"#!/usr/bin/env bash
if [ "${{BASH_SOURCE[0]}}" = "$0" ]; then
    echo "Run this file with: source $0"
    exit 1
fi

export OS_AUTH_URL="{url}{path}"
export OS_IDENTITY_API_VERSION="3"
{variables}
export OS_PROJECT_DOMAIN_NAME='{domain}'
export OS_PROJECT_ID='{project}'
export OS_TENANT_ID='{project}'
export OS_REGION_NAME='{region}'

export OS_USER_DOMAIN_NAME='{domain}'
export OS_USERNAME='{user}'

echo "Password of $OS_USERNAME: "
read -sr OS_PASSWORD_INPUT
export OS_PASSWORD=$OS_PASSWORD_INPUT
"#,
            url = world.url(),
            path = self.path,
            domain = self.domain.name,
            project = self.project.id,
            region = self.region,
            user = self.user.name,
            variables = self.variables,
        );
        Credential {
            account: self.account,
            scope: self.project.id,
            file_name: self.file_name.into(),
            text,
            second_file: None,
            password: Some(self.password(world)),
            token_prefix: TOKEN_PREFIX,
        }
    }

    /// A name means something only within its domain.
    fn names(&self, named: &Named, reference: &Value) -> bool {
        named.is(reference) && (reference["id"].is_string() || self.domain.is(&reference["domain"]))
    }

    fn sign_in(&self, world: &mut World, call: &Call) -> Answer {
        let body: Value = call.declared_json().map_err(|message| error(400, &message))?;
        for (path, known) in [
            ("auth", &["identity", "scope"][..]),
            ("auth.identity", &["methods", "password", "token"]),
            ("auth.identity.password.user", &["id", "name", "domain", "password"]),
            ("auth.scope", &["project", "domain"]),
        ] {
            if let Some((key, _)) =
                entries(at(&body, path)).find(|(key, _)| !known.contains(&key.as_str()))
            {
                return Err(error(
                    400,
                    &format!("Invalid input for field {path}: {key:?} was unexpected."),
                ));
            }
        }
        let identity = at(&body, "auth.identity");
        let is_known = match list(&identity["methods"]) {
            [method] if method == "password" => {
                let user = at(identity, "password.user");
                self.names(&self.user, user) && user["password"] == self.password(world)
            }
            [method] if method == "token" => {
                self.token(world, text(at(identity, "token.id"))).is_some()
            }
            _ => {
                return Err(error(
                    400,
                    "Expecting to find one of the methods password and token in identity.",
                ));
            }
        };
        // The user has no role on the domain, so no scope but the project is granted.
        let scope = at(&body, "auth.scope");
        let scoped = !scope.is_null() && scope != "unscoped";
        if !is_known || (scoped && !self.names(&self.project, &scope["project"])) {
            return Err(unauthorized());
        }
        let (text, token) = world
            .issue(self.account, TOKEN_PREFIX, scoped, self.token_hours)
            .ok_or_else(unauthorized)?;
        Ok(Reply::new(201, self.describe(world, &token)).header("x-subject-token", text))
    }

    fn validate(&self, world: &World, call: &Call) -> Answer {
        self.caller(world, call).ok_or_else(unauthorized)?;
        let subject = call.header("x-subject-token").unwrap_or_default();
        let token =
            self.token(world, subject).ok_or_else(|| error(404, "Could not find token."))?;
        Ok(Reply::ok(self.describe(world, token)).header("x-subject-token", subject.to_owned()))
    }

    fn projects(&self, world: &World, call: &Call) -> Answer {
        self.caller(world, call).ok_or_else(unauthorized)?;
        if world.quirks().deny_discovery {
            return Err(error(403, "You are not authorized to perform the requested action."));
        }
        let project = json!({"id": self.project.id, "name": self.project.name, "domain_id": self.domain.id, "enabled": true});
        Ok(Reply::ok(json!({"projects": [project], "links": {"next": null, "previous": null}})))
    }

    fn describe(&self, world: &World, token: &Token) -> Value {
        let in_domain = |named: &Named| json!({"id": named.id, "name": named.name, "domain": self.domain.json()});
        let id_of = |text: &str| format!("{:032x}", ids::rng(text, 0).u128(..));
        let mut body = json!({
            "methods": ["password"],
            "user": in_domain(&self.user),
            "issued_at": ids::timestamp(token.issued),
            "expires_at": ids::timestamp(token.expires),
        });
        if token.scoped {
            let endpoint = |Endpoint { interface, region, url }: &Endpoint| json!({"id": id_of(url), "interface": interface, "region_id": region, "region": region, "url": url});
            let service = |Service { kind, name, endpoints }: &Service| {
                let endpoints: Value = endpoints.iter().map(endpoint).collect();
                json!({"id": id_of(kind), "type": kind, "name": name, "endpoints": endpoints})
            };
            body["project"] = in_domain(&self.project);
            body["roles"] = json!([{"id": id_of("member"), "name": "member"}]);
            body["catalog"] = (self.catalog)(&world.url()).iter().map(service).collect();
        }
        json!({"token": body})
    }
}
