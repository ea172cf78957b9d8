package io.feedberg.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloudTest {
  private static final String AZURE = "abfss://drops@harbour.dfs.core.windows.net/drops/";

  @ParameterizedTest
  @ValueSource(strings = {"s3://lake/drops/", "gs://lake/drops/*.csv", AZURE})
  void sourceMayBeInAnyCloud(String source) {
    assertThat(FeedsFile.NONE.feedFor(source).source()).isEqualTo(source);
  }

  @Test
  void sourceInAnotherStoreIsRefusedWithTheSchemesThatWork() {
    assertThatThrownBy(() -> FeedsFile.NONE.feedFor("oss://lake/drops/"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("oss:// is not supported", Cloud.SCHEMES);
  }

  @Test
  void azureContainerIsShownButItsKeysAreNot() {
    Map<String, String> keys =
        Map.of(
            "adls.sas-token.harbour.dfs.core.windows.net",
            "sv=1&sig=hush-hush",
            "adls.auth.shared-key.account.key",
            "sesame-open");
    Secrets secrets =
        Secrets.of(
            new CatalogSettings(null, null, keys, "a.b"),
            List.of(Feed.from(AZURE).build()),
            Map.of());

    assertThat(secrets.redact(AZURE + " with sv=1&sig=hush-hush or sesame-open"))
        .isEqualTo(AZURE + " with *** or ***");
  }
}
