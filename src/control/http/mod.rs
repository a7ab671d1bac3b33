//! The HTTP server: its connections, the checks on every request, and its response format.

mod routes;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::header::{CONTENT_TYPE, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde::Serialize;
use serde_json::json;
use tokio::net::TcpListener;

use super::error::{ApiError, Result};
use super::executor::StepExecutor;
use super::lost_writes::WriteAuditor;
use crate::cluster::{Cluster, Target};
use routes::Services;

const MAX_BODY_BYTES: usize = 64 * 1024;
/// The delay after a failed `accept`, which usually means that no file descriptor is free.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(10);

/// Serves the control API on `listener`. `on_ready` runs once acknowledgements are being recorded.
pub async fn serve(
    listener: TcpListener,
    cluster: Arc<Cluster>,
    target: Target,
    on_ready: impl FnOnce() -> std::io::Result<()>,
) -> anyhow::Result<Infallible> {
    let auditor = Arc::new(WriteAuditor::new(cluster.clone()));
    let audits = auditor.audit_continuously();
    let executor = StepExecutor::new(cluster.clone(), auditor.clone()).await;
    let executor = Arc::new(executor.context("cannot describe the cluster")?);
    let router =
        routes::build_router(Services { cluster, target, executor, auditor: auditor.clone() })
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn(handle_request));
    on_ready()?;
    let accept_connections = async {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_BACKOFF).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let service = TowerToHyperService::new(router.clone());
            let mut builder = http1::Builder::new();
            // The timer enables hyper's timeout for request headers.
            tokio::spawn(
                builder.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
            );
        }
    };
    tokio::select! {
        never = audits => Ok(never),
        never = accept_connections => Ok(never),
    }
}

/// Runs the handler in its own task, so that a client that disconnects cannot interrupt a change.
async fn handle_request(request: Request, next: Next) -> Result<Response> {
    reject_web_pages(request.headers())?;
    let response = tokio::spawn(next.run(request)).await;
    response.map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error))
}

/// A browser sends `Origin` with every request that can change something. After DNS rebinding, it
/// sends the page's own name as `Host`.
fn reject_web_pages(headers: &HeaderMap) -> Result<()> {
    let host = headers.get(HOST).map(|host| String::from_utf8_lossy(host.as_bytes()));
    let host = host.unwrap_or_default();
    let is_loopback = host.parse::<Authority>().is_ok_and(|authority| {
        ["127.0.0.1", "localhost"].iter().any(|name| authority.host().eq_ignore_ascii_case(name))
    });
    let cause = if headers.contains_key(ORIGIN) {
        "a request with an Origin header is refused".to_owned()
    } else if !is_loopback {
        format!("the Host header must be 127.0.0.1 or localhost, not {host:?}")
    } else {
        return Ok(());
    };
    Err(ApiError::new(StatusCode::FORBIDDEN, cause))
}

/// A JSON response that ends with a newline, for terminals.
struct Json<T>(T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        let body = serde_json::to_string(&self.0).expect("every response has string keys");
        ([(CONTENT_TYPE, "application/json")], body + "\n").into_response()
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.message }))).into_response()
    }
}
