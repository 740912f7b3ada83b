//! An OpenID Connect issuer on loopback that signs whatever a test asks for, which no real one
//! would.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};

pub struct StandInIssuer {
    pub url: String,
    shared: Shared,
    /// Dropping it stops the server.
    stop: Option<tokio::sync::oneshot::Sender<()>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

#[derive(Clone)]
pub struct SigningKey {
    id: String,
    pair: Arc<EcdsaKeyPair>,
}

type Shared = Arc<Mutex<Issued>>;
type Fields = BTreeMap<String, String>;

struct Issued {
    url: String,
    key: SigningKey,
    requests: usize,
    /// The PKCE challenge and the ID token of each code that has not been used.
    codes: BTreeMap<String, (String, String)>,
}

impl SigningKey {
    pub fn new(id: &str) -> Self {
        let random = SystemRandom::new();
        let document = EcdsaKeyPair::generate_pkcs8(&ES256, &random).unwrap();
        let pair = EcdsaKeyPair::from_pkcs8(&ES256, document.as_ref(), &random).unwrap();
        Self {
            id: id.into(),
            pair: Arc::new(pair),
        }
    }

    pub fn sign(&self, claims: &Value) -> String {
        let signed = signing_input(&json!({"alg": "ES256", "kid": self.id}), claims);
        let signature = self.pair.sign(&SystemRandom::new(), signed.as_bytes());
        format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature.unwrap()))
    }

    pub fn leave_unsigned(claims: &Value) -> String {
        signing_input(&json!({"alg": "none"}), claims) + "."
    }

    /// Signs with the client's secret, which proves nothing about the issuer.
    pub fn sign_with_secret(claims: &Value) -> String {
        let signed = signing_input(&json!({"alg": "HS256"}), claims);
        let key = ring::hmac::Key::new(ring::hmac::HMAC_SHA256, StandInIssuer::SECRET.as_bytes());
        let signature = ring::hmac::sign(&key, signed.as_bytes());
        format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature))
    }
}

impl StandInIssuer {
    /// The client's id, and the audience of tokens.
    const AUDIENCE: &str = "flicker";
    pub const SECRET: &str = "client-secret";

    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let shared = Arc::new(Mutex::new(Issued {
            url: url.clone(),
            key: SigningKey::new("first"),
            requests: 0,
            codes: BTreeMap::new(),
        }));
        let router = Router::new()
            .route("/.well-known/openid-configuration", get(discovery))
            .route("/keys", get(keys))
            .route("/token", post(exchange))
            .route("/actions", get(job_token))
            .with_state(shared.clone());
        let (stop, stopped) = tokio::sync::oneshot::channel();
        let serve = async move {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            tokio::select! {
                _ = axum::serve(listener, router) => {}
                _ = stopped => {}
            }
        };
        let thread = std::thread::spawn(move || {
            let mut runtime = tokio::runtime::Builder::new_current_thread();
            runtime.enable_all().build().unwrap().block_on(serve);
        });
        Self {
            url,
            shared,
            stop: Some(stop),
            thread: Some(thread),
        }
    }

    pub fn stop(&mut self) {
        self.stop = None;
        self.thread.take().unwrap().join().unwrap();
    }

    /// The claims of a good token, with these added or replaced.
    pub fn claims(&self, changes: &Value) -> Value {
        claims_of(&self.url, changes)
    }

    pub fn sign(&self, claims: &Value) -> String {
        self.shared.lock().unwrap().key.sign(claims)
    }

    /// Publishes this key in place of the present one.
    pub fn rotate(&self, key: SigningKey) {
        self.shared.lock().unwrap().key = key;
    }

    /// How often its discovery document or a job's token was asked for.
    pub fn requests(&self) -> usize {
        self.shared.lock().unwrap().requests
    }

    /// Returns a code that gives this ID token once, to the client that can answer the challenge.
    pub fn code_for(&self, challenge: &str, token: String) -> String {
        let code = format!("code-{challenge}");
        let codes = &mut self.shared.lock().unwrap().codes;
        codes.insert(code.clone(), (challenge.into(), token));
        code
    }
}

fn signing_input(header: &Value, claims: &Value) -> String {
    let parts = [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string()));
    parts.join(".")
}

fn claims_of(url: &str, changes: &Value) -> Value {
    let now = flicker_adapters::now();
    let mut claims = json!({
        "iss": url,
        "aud": StandInIssuer::AUDIENCE,
        "sub": "repo:acme/api:ref:refs/heads/main",
        "repository": "acme/api",
        "ref": "refs/heads/main",
        "run_id": "42",
        "iat": now,
        "exp": now + 600,
    });
    for (name, value) in changes.as_object().unwrap() {
        claims[name] = value.clone();
    }
    claims
}

async fn discovery(State(shared): State<Shared>) -> Json<Value> {
    let mut issued = shared.lock().unwrap();
    issued.requests += 1;
    let url = &issued.url;
    Json(json!({
        "issuer": url,
        "jwks_uri": format!("{url}/keys"),
        "authorization_endpoint": format!("{url}/authorize"),
        "token_endpoint": format!("{url}/token"),
        "response_types_supported": ["code"],
        "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["ES256", "HS256", "none"],
    }))
}

async fn keys(State(shared): State<Shared>) -> Json<Value> {
    let key = shared.lock().unwrap().key.clone();
    let (x, y) = key.pair.public_key().as_ref()[1..].split_at(32);
    let [x, y] = [x, y].map(|half| URL_SAFE_NO_PAD.encode(half));
    Json(json!({"keys": [{"kty": "EC", "crv": "P-256", "kid": key.id, "x": x, "y": y}]}))
}

async fn exchange(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> (StatusCode, Json<Value>) {
    let client = format!("{}:{}", StandInIssuer::AUDIENCE, StandInIssuer::SECRET);
    assert_eq!(
        headers["authorization"],
        format!("Basic {}", STANDARD.encode(client))
    );
    let answer = ring::digest::digest(&ring::digest::SHA256, fields["code_verifier"].as_bytes());
    match shared.lock().unwrap().codes.remove(&fields["code"]) {
        Some((challenge, token)) if challenge == URL_SAFE_NO_PAD.encode(answer) => {
            let tokens = json!({"access_token": "x", "token_type": "Bearer", "id_token": token});
            (StatusCode::OK, Json(tokens))
        }
        _ => (
            StatusCode::BAD_REQUEST,
            Json(json!({"error": "invalid_grant"})),
        ),
    }
}

/// Answers as GitHub Actions does to a job that asks for its token.
async fn job_token(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Query(fields): Query<Fields>,
) -> Json<Value> {
    assert_eq!(headers["authorization"], "Bearer request-token");
    assert_eq!(fields["api-version"], "2.0");
    let mut issued = shared.lock().unwrap();
    issued.requests += 1;
    let claims = claims_of(&issued.url, &json!({"aud": fields["audience"]}));
    Json(json!({"value": issued.key.sign(&claims)}))
}
