use crate::support::{KEY, offer};
use nodeyard_clouds::cloud;

fn fault(cloud_id: &str, file: &str) -> String {
    let message = cloud(cloud_id).unwrap().read_file(file).unwrap_err().message;
    assert!(!message.contains("hunter2"), "{message}");
    message
}

#[test]
fn a_key_is_read_with_a_byte_order_mark_and_windows_line_ends() {
    let offer = offer("yandex", &format!("\u{feff}{:#}", *KEY).replace('\n', "\r\n"));
    assert_eq!(offer.identity.as_deref(), Some("robot"));
    assert!(!format!("{offer:?}").contains("PRIVATE"));
}

#[test]
fn every_profile_is_offered_with_the_current_one_first() {
    let file = format!(
        "\u{feff}current: sso\r\nprofiles:\r\n  key:\r\n    service-account-key: {}\r\n  \
         old:\r\n    token: y0_a\r\n    folder-id: 123\r\n  sso: {{}}\r\n  \
         stray:\r\n    endpoint: api.example:443\r\n",
        *KEY
    );
    let offers = cloud("yandex").unwrap().read_file(&file).unwrap();
    let told: Vec<_> = offers
        .iter()
        .map(|it| (it.profile.as_deref().unwrap(), &*it.method, it.holds_secret))
        .collect();
    assert_eq!(
        told,
        [
            ("sso", "Single sign-on through yc", false),
            ("key", "Service-account key", true),
            ("old", "OAuth token", true),
            ("stray", "Cannot be used", false),
        ]
    );
    assert_eq!(offers[2].scope.as_deref(), Some("123"));
}

#[test]
fn an_rc_file_asks_for_a_password_unless_it_holds_one() {
    let file = "export OS_AUTH_URL=https://id.example/v3\nexport OS_USERNAME='robot'\n\
        export OS_DOMAIN_NAME=123\nexport INFRA_PROJECT_ID=p1\nexport OS_PASSWORD=";
    let prompting = offer("selectel", &format!("{file}$OS_PASSWORD_INPUT"));
    assert_eq!((prompting.needs_password, prompting.scope.as_deref()), (true, Some("p1")));
    assert!(!offer("selectel", &format!("{file}'$ecret'")).needs_password);
}

#[test]
fn a_bad_file_is_explained_and_never_quoted() {
    for (cloud, file, expected) in [
        ("yandex", " \n", "empty"),
        ("yandex", r#"{"private_key": "hunter2"#, "cut short"),
        ("yandex", r#"{"id": hunter2}"#, "not valid JSON"),
        ("yandex", r#"{"type": "service_account", "private_key": "hunter2"}"#, "id is missing"),
        (
            "yandex",
            r#"{"id": "k", "service_account_id": "s", "private_key": "hunter2"}"#,
            "damaged",
        ),
        ("yandex", "profiles:\n  a:\n    token: \"hunter2", "line"),
        ("yandex", "profiles:\n  a:\n    service-account-key: hunter2", "not a Yandex Cloud key"),
        (
            "yandex",
            "profiles:\n  a:\n    token: hunter2\n    endpoint: api.example:443",
            "endpoint",
        ),
        ("yandex", "export OS_PASSWORD=hunter2", "config.yaml"),
        ("yandex", "kind: Config\ntoken: hunter2", "no yc profile"),
        (
            "selectel",
            r#"{"private_key": "hunter2"}"#,
            "OS_AUTH_URL, OS_USERNAME or OS_USER_DOMAIN_NAME",
        ),
        ("selectel", "export OS_PASSWORD='hunter2", "Line 1"),
        ("selectel", "OS_AUTH_URL=http://id.example OS_USERNAME=u OS_DOMAIN_NAME=1", "HTTPS"),
    ] {
        let message = fault(cloud, file);
        assert!(message.contains(expected), "{file}: {message}");
    }
}
