//! The calls with which a command line gets a personal token.

use flicker_domain::accounts::{DEVICE_SECONDS, Lifetime};
use flicker_domain::model::Name;
use flicker_proto::Wire;
use flicker_proto::v1::sign_in_service_server::SignInService;
use flicker_proto::v1::{
    CollectTokenRequest, CollectTokenResponse, RequestTokenRequest, RequestTokenResponse,
};
use tonic::{Request, Response, Status};

use crate::app::App;
use crate::headers::peer_address;
use crate::refusal::status;

pub(super) struct SignIn(pub(super) App);

#[tonic::async_trait]
impl SignInService for SignIn {
    async fn request_token(
        &self,
        request: Request<RequestTokenRequest>,
    ) -> Result<Response<RequestTokenResponse>, Status> {
        let app = &self.0;
        let address = peer_address(request.extensions());
        app.sign_ins.admit(address.clone()).map_err(status)?;
        let request = request.into_inner();
        let org = Option::<Name>::from_wire(request.org).map_err(status)?;
        let lifetime = match request.token_seconds {
            Some(seconds) => Lifetime::from_seconds(seconds.into()).map_err(status)?,
            None => Lifetime::THIRTY_DAYS,
        };
        let codes = app
            .accounts
            .request_token(&request.label, &address, org.as_ref(), lifetime)
            .await
            .map_err(status)?;
        let page = |url: &String| format!("{}/device", url.trim_end_matches('/'));
        Ok(Response::new(RequestTokenResponse {
            secret: codes.secret,
            code: codes.code,
            url: app.options.public_url.as_ref().map(page),
            code_seconds: DEVICE_SECONDS as u32,
        }))
    }

    async fn collect_token(
        &self,
        request: Request<CollectTokenRequest>,
    ) -> Result<Response<CollectTokenResponse>, Status> {
        let app = &self.0;
        let address = peer_address(request.extensions());
        app.failed_credentials.admit(address).map_err(status)?;
        let token = app.accounts.collect_token(&request.get_ref().secret).await;
        Ok(Response::new(CollectTokenResponse {
            token: token.map_err(status)?,
        }))
    }
}
