package io.feedberg.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signs a client's requests to the store with keys that the client never sees. */
final class RemoteSigning extends HttpFilter {
  static final String PATH = "v1/sign";

  private static final ObjectMapper JSON = new ObjectMapper();

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!request.getRequestURI().equals("/" + PATH)) {
      chain.doFilter(request, response);
      return;
    }
    JsonNode asked = JSON.readTree(request.getInputStream());
    SdkHttpRequest.Builder unsigned =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.fromValue(asked.get("method").asText()))
            .uri(URI.create(asked.get("uri").asText()));
    asked
        .get("headers")
        .forEachEntry(
            (name, values) -> {
              if (name.startsWith("x-amz-")) {
                values.forEach(value -> unsigned.appendHeader(name, value.asText()));
              }
            });
    // Over http, the SDK would insist on signing the body, which it does not have.
    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(
                signing ->
                    signing
                        .identity(
                            AwsBasicCredentials.create(S3Server.ACCESS_KEY, S3Server.SECRET_KEY))
                        .request(unsigned.protocol("https").build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, asked.get("region").asText())
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false)
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
            .request();
    JSON.writeValue(
        response.getWriter(), Map.of("uri", asked.get("uri"), "headers", signed.headers()));
  }
}
