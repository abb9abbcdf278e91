//! Merges the options that two browser tabs have changed, whichever options there are.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, to_value};

/// `ours` with each field that differs between `before` and `after` taken from `after`.
pub(super) fn merged<T: Serialize + DeserializeOwned>(ours: &T, before: &T, after: &T) -> Option<T> {
    let mut ours = to_value(ours).ok()?;
    merge(&mut ours, &to_value(before).ok()?, &to_value(after).ok()?);
    serde_json::from_slice(&serde_json::to_vec(&ours).ok()?).ok()
}

fn merge(ours: &mut Value, before: &Value, after: &Value) {
    match (ours, before, after) {
        _ if before == after => {}
        (Value::Object(ours), Value::Object(earlier), Value::Object(later)) => {
            ours.retain(|key, _| later.contains_key(key) || !earlier.contains_key(key));
            for (key, value) in later.iter().filter(|&(key, value)| earlier.get(key) != Some(value)) {
                merge(ours.entry(key).or_insert(Value::Null), &before[key], value);
            }
        }
        (ours, ..) => *ours = after.clone(),
    }
}
