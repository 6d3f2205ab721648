//! Holds `infra/openapi.json` against the template's routes and the deployed API's answers.

use crate::{Deployed, block_on, config_for, fetch};
use frameaudit_aws::Signer;
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn document() -> Value {
    serde_json::from_str(include_str!("../../infra/openapi.json")).unwrap()
}

fn documented_routes() -> BTreeSet<String> {
    let paths = document()["paths"].as_object().unwrap().clone();
    let methods = |(path, item): (String, Value)| {
        item.as_object().unwrap().keys().map(|method| format!("{} {path}", method.to_uppercase())).collect::<Vec<_>>()
    };
    paths.into_iter().flat_map(methods).collect()
}

#[test]
fn the_template_has_exactly_the_documented_routes_and_all_are_signed() {
    let template = include_str!("../../infra/template.yaml");
    let routes = template.lines().filter_map(|line| line.trim().strip_prefix("RouteKey: "));
    assert_eq!(routes.map(|route| route.replace('+', "")).collect::<BTreeSet<_>>(), documented_routes());
    assert_eq!(template.matches("AuthorizationType: AWS_IAM").count(), documented_routes().len());
}

#[track_caller]
fn assert_fits(value: &Value, described: &Value) {
    let document = document();
    let described = described["$ref"].as_str().map_or(described, |pointer| document.pointer(&pointer[1..]).unwrap());
    let mut schema = described["content"]["application/json"]["schema"].clone();
    assert!(schema.is_object(), "not documented: {value}");
    schema["components"] = document["components"].clone();
    jsonschema::validate(&schema, value).unwrap_or_else(|error| panic!("{error} at {}", error.instance_path()));
}

pub fn describes(stack: &Deployed) {
    let signer = Signer::new(&config_for(&stack.emulator.url), "execute-api");
    let mut untried = documented_routes();
    let mut call = |route: &str, value: &str, body: Value, expected: u16| {
        let (method, template) = route.split_once(' ').unwrap();
        let query = if value.starts_with('?') { value } else { "" };
        let url = stack.api.clone() + &template.replace("{id}", value).replace("{key}", value) + query;
        let (status, reply) = block_on(async {
            let request = signer.request(method, &url, &[("idempotency-key", value)], body.to_string()).await.unwrap();
            let response = request.send().await.unwrap();
            (response.status().as_u16(), response.json::<Value>().await.unwrap())
        });
        assert_eq!(status, expected, "{route}: {reply}");
        let operation = &document()["paths"][template][method.to_lowercase()];
        assert_fits(&reply, &operation["responses"][status.to_string()]);
        if status < 300 && !body.is_null() {
            assert_fits(&body, &operation["requestBody"]);
        }
        untried.remove(route);
        reply
    };
    let audit = call("POST /audits", "a", json!({"film": "partial.mp4", "judge": "none"}), 202);
    call("POST /audits", "a", json!({"film": "corrupt.mp4"}), 409);
    call("POST /audits", "b", json!({"film": "partial.mp4", "base_url": "http://127.0.0.1:9"}), 400);
    call("POST /audits", "c", json!({"film": "partial.mp4", "judge": "openai"}), 400);
    call("POST /audits", "d", json!({"film": "../artifacts/partial.mp4"}), 404);
    call("GET /audits/{id}", audit["id"].as_str().unwrap(), Value::Null, 200);
    call("DELETE /audits/{id}", audit["id"].as_str().unwrap(), Value::Null, 200);
    call("GET /audits/{id}", "latest", Value::Null, 404);
    call("GET /audits", "", Value::Null, 200);
    call("GET /verdicts/{key}", "nowhere.mp4", Value::Null, 404);
    let links = call("GET /verdicts/{key}", "partial.mp4", Value::Null, 200)["links"].clone();
    assert_eq!(fetch(links["film"].as_str().unwrap()), (200, stack.scratch.read("film.mp4")));
    assert!(String::from_utf8(fetch(links["report"].as_str().unwrap()).1).unwrap().contains("X-Amz-Signature"));

    call("GET /verdicts", "?passed=maybe", Value::Null, 400);
    call("GET /verdicts", "?film=partial.mp4", Value::Null, 200);
    call("DELETE /verdicts/{key}", "alone.mp4", Value::Null, 200);
    call("DELETE /verdicts", "?film=alone.mp4", Value::Null, 404);
    assert!(!call("GET /verdicts", "", Value::Null, 200).to_string().contains("alone.mp4"));

    call("POST /rescores", "e", json!({"prefix": "nowhere/"}), 400);
    call("POST /rescores", "f", json!({"max_cost_usd": 1, "model": "unpriced"}), 400);
    let job = call("POST /rescores", "g", json!({"prefix": "nowhere/", "max_cost_usd": 1}), 202);
    let id = job["id"].as_str().unwrap();
    assert_eq!(call("PATCH /rescores/{id}", id, json!({"max_cost_usd": 2}), 200)["max_cost_usd"], 2.0);
    call("DELETE /rescores/{id}", id, Value::Null, 200);
    call("GET /rescores/{id}", id, Value::Null, 200);
    assert_eq!(call("GET /rescores", "", Value::Null, 200)["rescores"][0]["id"], id);
    assert_eq!(untried, BTreeSet::new());
    assert_eq!(fetch(&format!("{}/verdicts/partial.mp4", stack.api)).0, 403, "an unsigned call");
}
