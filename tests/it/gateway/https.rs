//! Gateways behind HTTPS, with certificates of a site's own.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;

use rcgen::{BasicConstraints, Certificate, CertificateParams, IsCa, Issuer, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use super::TAG;
use crate::mock::{Request, answer};
use crate::plc::{ID, PlcScenario};
use crate::support::{Done, Project};

/// `user:hunter2`, as Basic authentication sends it.
const ENCODED_LOGIN: &str = "dXNlcjpodW50ZXIy";

/// Starts an HTTPS gateway that wants a password and a header. Gives its port.
fn https_gateway(certificate: &Certificate, key: &KeyPair) -> u16 {
    let config = Arc::new(server_config(certificate, key));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();

    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            serve(socket, Arc::clone(&config));
        }
    });
    port
}

fn server_config(certificate: &Certificate, key: &KeyPair) -> ServerConfig {
    #[allow(deprecated, reason = "it is the provider that stepdeck uses")]
    let provider = rustls::crypto::ring::default_provider();
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());

    ServerConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate.der().clone()], key.into())
        .unwrap()
}

/// Answers one request. The answer repeats the request's headers, secrets and all.
fn serve(socket: TcpStream, config: Arc<ServerConfig>) {
    let connection = ServerConnection::new(config).unwrap();
    let mut stream = StreamOwned::new(connection, socket);
    let Some(Request { head, .. }) = Request::read(&mut stream) else {
        return;
    };

    let has_login = head.contains(&format!("Basic {ENCODED_LOGIN}"));
    let has_header = head.contains("x-site: sesame");
    let status = if has_login && has_header { 200 } else { 401 };

    let reply = json!({"status": "ok", "value": 1, "echo": head});
    answer(&mut stream, status, &reply.to_string());
}

/// The text of all the results and runs that the project has stored.
fn everything_stored(project: &Project) -> String {
    let mut files = project.files("testing/results");
    files.extend(project.files(&format!("testing/.stepdeck/runs/{ID}")));

    files.iter().map(|file| project.read(file)).collect()
}

#[test]
fn a_self_signed_authority_is_trusted_as_the_server_only_if_it_is_the_very_one() {
    // As `openssl req -x509` makes it: marked as an authority, and with no alternative names.
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let key = KeyPair::generate().unwrap();
    let authority = params.self_signed(&key).unwrap();

    let other_key = KeyPair::generate().unwrap();
    let lookalike = params.self_signed(&other_key).unwrap();
    let issuer = Issuer::from_params(&params, &key);
    let signed_for = |name: &str| {
        let params = CertificateParams::new([name.to_owned()]).unwrap();
        params.signed_by(&other_key, &issuer).unwrap()
    };

    let project = PlcScenario::new().project();
    project.write("ca.pem", authority.pem());

    // The gateway's refusal of the missing password shows that the handshake succeeded.
    for (served, key, words) in [
        (authority, &key, "HTTP 401"),
        (signed_for("127.0.0.1"), &other_key, "HTTP 401"),
        (signed_for("other.invalid"), &other_key, "not trusted"),
        (lookalike, &other_key, "not trusted"),
    ] {
        let port = https_gateway(&served, key);
        let line = format!("run {ID} --gateway https://127.0.0.1:{port}/p --gateway-ca ca.pem");
        project.run(&line).exits(3).says(words);
    }
}

#[test]
fn https_takes_a_private_authority_and_credentials_that_appear_nowhere() {
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let port = https_gateway(&certified.cert, &certified.signing_key);
    let project = PlcScenario::new()
        .writes(TAG, 1)
        .expects(TAG, "equals", 1)
        .project();
    project.write("ca.pem", certified.cert.pem());

    let untrusting = format!("run {ID} -o json --gateway https://127.0.0.1:{port}/system/webdev/p");
    let done = project.run(&untrusting).says("--gateway-ca");
    assert_ne!(done.code, 0);

    let trusting = format!("{untrusting} --gateway-ca ca.pem");
    project.run(&trusting).exits(3).says("HTTP 401");

    let mut with_credentials = project.command(&trusting);
    with_credentials
        .env("STEPDECK_GATEWAY_USER", "user")
        .env("STEPDECK_GATEWAY_PASSWORD", "hunter2")
        .env("STEPDECK_GATEWAY_HEADER", "X-Site: sesame");
    let done = Done::run(&mut with_credentials)
        .exits(0)
        .says("x-site: ***");

    let everything = everything_stored(&project) + &done.printed();
    for secret in ["hunter2", "sesame", ENCODED_LOGIN] {
        assert!(!everything.contains(secret), "{secret}");
    }
}
