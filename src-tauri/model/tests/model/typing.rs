use crate::fixture::*;
use nodeyard_model::{field, typed::enter};

fn typed(id: &str, current: &str, text: &str) -> Result<String, String> {
    let field = field::find(&FIELDS, id).unwrap();
    let current = enter(field, None, current).unwrap_or_default();
    enter(field, current.as_ref(), text).map(|value| field.show(value.as_ref()))
}

#[test]
fn pasted_text_gives_the_same_labels_however_it_is_laid_out() {
    for text in [
        "a=1\nb=\nc=3",
        "\u{feff}a=1\r\nb=\r\n\r\nc=3\r\n",
        "a = 1, b =, c= 3",
        "a=\"1\" b= c='3';",
        "\"a=1\"\t\"b=\"\tc=3",
    ] {
        assert_eq!(typed("labels", "", text).unwrap(), "a=1, b=, c=3", "{text:?}");
    }
}

#[test]
fn entries_are_added_replaced_and_removed_as_in_kubectl() {
    assert_eq!(typed("labels", "a=1,b=2", "a- b=x- c=3").unwrap(), "b=x-, c=3");
    let both = "k=1:NoSchedule k=1:NoExecute";
    assert_eq!(typed("taints", both, "k=2:NO_EXECUTE").unwrap(), "k=1:NoSchedule, k=2:NoExecute");
    assert_eq!(typed("taints", both, "k:NoSchedule-").unwrap(), "k=1:NoExecute");
    assert_eq!(typed("taints", both, "k- other:noschedule").unwrap(), "other:NoSchedule");
}

#[test]
fn text_that_is_not_a_value_is_quoted_in_the_error() {
    for (id, text) in [
        ("labels", "tier"),
        ("taints", "k=v"),
        ("taints", "k:Sometimes"),
        ("ram", "1,024"),
        ("ram", "NaN"),
        ("scale", "-1"),
    ] {
        assert!(typed(id, "", text).unwrap_err().contains(&format!("\"{text}\"")), "{text}");
    }
    assert_eq!(typed("ram", "", " 0.5 gib").unwrap(), "0.5 GiB");
}

fn machines(current: &str, text: &str) -> Result<String, String> {
    let listed = nodeyard_model::machines::enter(Default::default(), current)?;
    let all = nodeyard_model::machines::enter(listed, text)?.into_iter();
    Ok(all.map(|(address, labels)| format!("{address} {labels}")).collect::<Vec<_>>().join("|"))
}

#[test]
fn machines_read_the_same_from_lists_ranges_and_spreadsheets() {
    for text in [
        "10.0.0.1 rack=a\n10.0.0.2 rack=a",
        "10.0.0.1-2 rack=a # the new ones",
        "ip,rack\r10.0.0.1,a\r10.0.0.2,a\r",
        "10.0.0.1 – 10.0.0.2, rack=a",
        "\u{feff}Edge machines\r\n\r\nIP\track\r\n10.0.0.1\ta\r\n10.0.0.2\ta\r\n\t\r\n",
        "rack;address\n\"a\";\"10.0.0.1\"\na;10.0.0.2",
    ] {
        assert_eq!(machines("", text).unwrap(), "10.0.0.1 rack=a|10.0.0.2 rack=a", "{text:?}");
    }
    assert_eq!(
        machines("10.0.0.1-2 a=1 b=2", "10.0.0.1-\n10.0.0.2 a- c=3").unwrap(),
        "10.0.0.2 b=2,c=3"
    );
}

#[test]
fn a_faulty_machine_list_names_the_line() {
    for (text, cause) in [
        ("10.0.0.2-4\n10.0.0.3", "Line 2: 10.0.0.3 is given twice, first on line 1"),
        ("10.0.0.1", "Line 1: 10.0.0.1 is already in the list"),
        ("10.0.0.2\n10.0.0.256", "Line 2: \"10.0.0.256\" is not"),
        ("10.0.0.9-2", "runs backwards"),
        ("10.0.0.2-10.9.0.0", "more than 1024"),
        ("10.0.0", "\"10.0.0\" is not"),
    ] {
        let error = machines("10.0.0.1", text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_window_is_typed_in_utc() {
    assert_eq!(typed("window", "daily 01:00+2h", "07:00").unwrap(), "Daily 07:00–09:00 UTC");
    assert_eq!(
        typed("window", "", "Mon, thu 01:30+3h; saturday 22:00+4h30m").unwrap(),
        "Mon 01:30–04:30, Thu 01:30–04:30, Sat 22:00–02:30 UTC"
    );
    assert!(typed("window", "", "someday 01:00").is_err() && typed("window", "", "25:00").is_err());
}
