//! RFC 8785 canonical JSON, for values whose numbers are all safe integers.
//!
//! The RFC rounds a large integer to the nearest double. The record must never lose a digit, so this refuses it.

use serde_json::Value;

use crate::schema::{MAX_NUMBER, escape_pointer};
use crate::{Rejection, Verdict};

pub fn canonical(value: &Value) -> Verdict<String> {
    let mut text = Vec::with_capacity(128);
    write(value, &mut text)?;
    Ok(String::from_utf8(text).expect("JSON is UTF-8"))
}

fn write(value: &Value, text: &mut Vec<u8>) -> Verdict {
    match value {
        Value::Array(items) => {
            text.push(b'[');
            for (index, item) in items.iter().enumerate() {
                text.extend((index > 0).then_some(b','));
                write(item, text).map_err(|error| error.at(index))?;
            }
            text.push(b']');
        }
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by(|(a, _), (b, _)| match a.is_ascii() || b.is_ascii() {
                true => a.cmp(b),
                false => a.encode_utf16().cmp(b.encode_utf16()),
            });
            text.push(b'{');
            for (index, (key, item)) in fields.into_iter().enumerate() {
                text.extend((index > 0).then_some(b','));
                serde_json::to_writer(&mut *text, key).expect("writing to memory cannot fail");
                text.push(b':');
                write(item, text).map_err(|error| error.at(escape_pointer(key)))?;
            }
            text.push(b'}');
        }
        Value::Number(number) if !number.as_i64().is_some_and(|n| (-MAX_NUMBER..=MAX_NUMBER).contains(&n)) => {
            let detail = format!("{number} cannot be recorded; give a whole number within ±{MAX_NUMBER}");
            return Err(Rejection::malformed("invalid_number", detail));
        }
        plain => serde_json::to_writer(text, plain).expect("writing to memory cannot fail"),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn values() -> impl Strategy<Value = Value> {
        let text = || "[\\x00-\\x7f\u{e000}\u{ffff}\u{10000}\u{1f3b2}é\u{2028}]{0,4}";
        let leaf = prop_oneof![
            any::<Option<bool>>().prop_map(|truth| json!(truth)),
            (-MAX_NUMBER..=MAX_NUMBER).prop_map(Value::from),
            text().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 24, 6, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::btree_map(text(), inner, 0..6).prop_map(|fields| json!(fields)),
            ]
        })
    }

    proptest! {
        #[test]
        fn agrees_with_an_independent_implementation(value in values()) {
            prop_assert_eq!(canonical(&value).unwrap(), serde_json_canonicalizer::to_string(&value).unwrap());
        }
    }

    #[test]
    fn a_number_that_would_lose_digits_is_refused_by_place() {
        for number in [json!(MAX_NUMBER + 1), json!(-MAX_NUMBER - 1), json!(1.5)] {
            assert_eq!(canonical(&json!({"a": [0, number]})).unwrap_err().pointer.as_deref(), Some("/a/1"));
        }
    }
}
