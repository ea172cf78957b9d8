package io.feedberg.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.RecordComponent;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsDigestTest {
  @Test
  void secretsLeaveNoTraceInIt() {
    assertThat(SettingsDigest.of(feedWith("first-secret")))
        .isEqualTo(SettingsDigest.of(feedWith("other-secret")));
  }

  /** A setting that affects rows and is not in the digest would let a 304 hide its effect. */
  @Test
  void everySettingHasBeenConsideredForIt() {
    assertThat(Feed.class.getRecordComponents())
        .extracting(RecordComponent::getName)
        .containsExactlyInAnyOrder(
            ("name source key published updated ignoreChanges timezone dateFormat layout order settle"
                    + " table changes api plainText every"
                    + " decimalMark items next headers username password expectEvery required contract")
                .split(" "));
    assertThat(FileLayout.class.getRecordComponents())
        .extracting(RecordComponent::getName)
        .containsExactlyInAnyOrder(
            ("format encoding delimiter quote escape shortRows header columns skipFooter nullValues"
                    + " sheet member folderFields")
                .split(" "));
  }

  @Test
  void laterSettingCountsOnlyWhereItIsSet() {
    String released =
        Checksum.of("[[], null, null, [], Z, null, null, null, \", REJECT, null, null, null]null");
    assertThat(SettingsDigest.ofReading(Feed.from("-").build())).isEqualTo(released);
    assertThat(SettingsDigest.ofReading(Feed.from("-").layout(l -> l.skipFooter(1)).build()))
        .isNotEqualTo(released);
  }

  private static Feed feedWith(String secret) {
    return Feed.from("https://ann:" + secret + "@blog.test/feed?token=" + secret)
        .headers(Map.of("X-Key", secret))
        .username("ann")
        .password(secret)
        .build();
  }
}
