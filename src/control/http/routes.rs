//! The handlers. `openapi.json` describes each of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::{BytesRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode, Uri};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use bytes::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Json, MAX_BODY_BYTES};
use crate::cluster::{BROKERS, CONTROLLER, Cluster, NewTopic, RejectedSetting, Target};
use crate::control::FaultRequest;
use crate::control::error::{ApiError, Result};
use crate::control::executor::StepExecutor;
use crate::control::lost_writes::{LostWrites, WriteAuditor};
use crate::control::registry::FaultStatus;
use crate::control::roles::select_topic;

const OPENAPI_DOCUMENT: &str = include_str!("../openapi.json");
const MAX_PARTITIONS: i32 = 1000;
const MAX_TOPIC_NAME_LENGTH: usize = 249;

#[derive(Clone)]
pub struct Services {
    pub cluster: Arc<Cluster>,
    pub target: Target,
    pub executor: Arc<StepExecutor>,
    pub auditor: Arc<WriteAuditor>,
}

type Body = std::result::Result<Bytes, BytesRejection>;
type Segment = std::result::Result<Path<String>, PathRejection>;

impl From<BytesRejection> for ApiError {
    fn from(rejection: BytesRejection) -> Self {
        let cause = format!("cannot read a body of at most {MAX_BODY_BYTES} bytes: {rejection}");
        Self::new(rejection.status(), cause)
    }
}

impl From<PathRejection> for ApiError {
    fn from(rejection: PathRejection) -> Self {
        Self::not_found(rejection.body_text())
    }
}

pub fn build_router(services: Services) -> Router {
    Router::new()
        .route("/openapi.json", get(get_openapi_document))
        .route("/cluster", get(get_cluster))
        .route("/topics", post(create_topic))
        .route("/topics/{name}", get(get_topic))
        .route("/topics/{name}/compact", post(compact_topic))
        .route("/faults", post(create_fault).delete(delete_faults))
        .route("/faults/{id}", get(get_fault))
        .route("/lost-writes", get(get_lost_writes).delete(delete_lost_writes))
        .fallback(async |uri: Uri| {
            ApiError::not_found(format!("there is no path {}; see /openapi.json", uri.path()))
        })
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            let cause = format!("{} does not support {method}", uri.path());
            ApiError::new(StatusCode::METHOD_NOT_ALLOWED, cause)
        })
        .with_state(services)
}

async fn get_openapi_document() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], OPENAPI_DOCUMENT)
}

async fn get_cluster(State(Services { cluster, target, .. }): State<Services>) -> Json<Value> {
    let brokers = BROKERS.into_iter().zip(cluster.wire().list_addresses()).map(|(id, address)| {
        let mut broker = json!(cluster.get_node_status(id));
        broker["address"] = json!(address);
        broker
    });
    Json(json!({
        "target": target.to_string(),
        "kafka_version": cluster.kafka_version(),
        "bootstrap_servers": cluster.bootstrap(),
        "controller": cluster.get_node_status(CONTROLLER),
        "brokers": brokers.collect::<Vec<_>>(),
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicRequest {
    name: String,
    partitions: Option<i32>,
    replication_factor: Option<usize>,
    #[serde(default)]
    config: BTreeMap<String, Value>,
}

impl TopicRequest {
    fn validate(self) -> anyhow::Result<NewTopic> {
        let Self { name, partitions, replication_factor, config } = self;
        let (partitions, replicas) =
            (partitions.unwrap_or(1), replication_factor.unwrap_or(BROKERS.len()));
        anyhow::ensure!(
            (1..=MAX_TOPIC_NAME_LENGTH).contains(&name.len()),
            "`name` must have 1 to {MAX_TOPIC_NAME_LENGTH} characters"
        );
        anyhow::ensure!(
            (1..=MAX_PARTITIONS).contains(&partitions),
            "`partitions` must be from 1 to {MAX_PARTITIONS}, not {partitions}"
        );
        anyhow::ensure!(
            (1..=BROKERS.len()).contains(&replicas),
            "`replication_factor` must be from 1 to {}, not {replicas}",
            BROKERS.len()
        );
        let settings = config.into_iter().map(|(key, value)| match value {
            Value::String(text) => (key, text),
            other => (key, other.to_string()),
        });
        let settings = settings.collect();
        Ok(NewTopic {
            name,
            partitions,
            replicas,
            settings,
            leader_index: 0,
            spreads_leaders: true,
        })
    }
}

async fn create_topic(State(services): State<Services>, body: Body) -> Result<Json<Value>> {
    let request: TopicRequest = serde_json::from_slice(&body?).map_err(ApiError::bad_request)?;
    let topic = request.validate().map_err(ApiError::bad_request)?;
    let creation = services.cluster.admin().create_topics(std::slice::from_ref(&topic)).await;
    creation.map_err(|error| match error.is::<RejectedSetting>() {
        true => ApiError::bad_request(error),
        false => ApiError::conflict(error),
    })?;
    describe_topic(&services.cluster, &topic.name).await
}

async fn get_topic(State(services): State<Services>, name: Segment) -> Result<Json<Value>> {
    describe_topic(&services.cluster, &name?).await
}

async fn describe_topic(cluster: &Cluster, name: &str) -> Result<Json<Value>> {
    let mut topology = cluster.admin().describe_cluster().await.map_err(ApiError::unavailable)?;
    select_topic(&mut topology, name)?;
    let partitions = topology.partitions.iter().map(|state| {
        json!({
            "partition": state.partition,
            "leader": state.leader,
            "leader_epoch": state.epoch,
            "isr": state.isr,
            "replicas": state.replicas,
        })
    });
    Ok(Json(json!({ "partitions": partitions.collect::<Vec<_>>() })))
}

async fn compact_topic(State(services): State<Services>, name: Segment) -> Result<Json<Value>> {
    let Path(name) = name?;
    describe_topic(&services.cluster, &name).await?;
    if !services.target.capabilities().is_in_process {
        return Err(ApiError::unsupported(
            "Apache Kafka compacts on its own schedule; use --target embedded, or lower the \
             topic's segment.ms and max.compaction.lag.ms",
        ));
    }
    services.auditor.checkpoint(|topic| topic == name).await;
    let removed_count = services.cluster.compact_topic(&name).map_err(ApiError::conflict)?;
    Ok(Json(json!({ "removed_count": removed_count })))
}

async fn create_fault(State(services): State<Services>, body: Body) -> Result<Json<FaultStatus>> {
    services.executor.start_step(FaultRequest::parse(&body?)?).await.map(Json)
}

async fn get_fault(State(services): State<Services>, id: Segment) -> Result<Json<FaultStatus>> {
    let Path(id) = id?;
    let status = id.parse().ok().and_then(|id| services.executor.get_status(id));
    status.map(Json).ok_or_else(|| ApiError::not_found(format!("there is no fault {id:?}")))
}

async fn delete_faults(State(services): State<Services>) -> Result<Json<Value>> {
    services.executor.remove_faults().await.map(|()| Json(json!({})))
}

async fn get_lost_writes(State(services): State<Services>) -> Result<Json<LostWrites>> {
    let report = services.auditor.find_lost_writes().await.map(Json);
    report.map_err(|error| ApiError::unavailable(error.context("cannot count the lost writes")))
}

async fn delete_lost_writes(State(services): State<Services>) -> Json<Value> {
    services.auditor.clear();
    Json(json!({}))
}
