package io.feedberg.source.http;

import static io.feedberg.source.http.Internet.PRIVATE;
import static io.feedberg.source.http.Internet.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Feed;
import io.feedberg.source.Download;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressGuardTest {
  private static final String REFUSAL = "a private, loopback or link-local address";

  @AutoClose private final Site outside = new Site(PUBLIC);
  @AutoClose private final Site inside = new Site(PRIVATE);
  @AutoClose private final Internet internet = new Internet();
  private final String secret = inside.serve("/secret", "secret");

  @Test
  void operatorsOwnUrlsMayBePrivateAndMayLeadToPrivateOnes() {
    assertThat(internet.text(inside.serve("/feed", Reply.redirect(secret)))).isEqualTo("secret");
  }

  @Test
  void publicHostCannotRedirectToAPrivateOneEvenOverAPooledConnection() {
    internet.text(secret);

    assertThatThrownBy(() -> internet.text(outside.serve("/feed", Reply.redirect(secret))))
        .hasMessageContaining(REFUSAL);
    assertThat(inside.requests()).hasSize(1);
  }

  @Test
  void trustIsLostAtTheFirstPublicHop() {
    String detour = outside.serve("/detour", Reply.redirect(secret));

    assertThatThrownBy(() -> internet.text(inside.serve("/feed", Reply.redirect(detour))))
        .hasMessageContaining(REFUSAL);
  }

  @Test
  void linkInAPublicDocumentCannotLeadToANameWithAPrivateAddress() {
    internet.names.put("mixed.test", PUBLIC + "," + PRIVATE);
    Feed feed = Feed.from(outside.serve("/feed", "list")).build();

    try (Download list = internet.fetch(feed)) {
      Address link = list.follow("http://mixed.test:" + inside.port() + "/secret");
      assertThatThrownBy(() -> internet.web().fetch(feed, link)).hasMessageContaining(REFUSAL);
    }
    assertThat(inside.requests()).isEmpty();
  }

  @Test
  void nameThatTurnsPrivateAfterItsFirstAnswerIsRefused() {
    internet.names.put("turncoat.test", PUBLIC);
    outside.serve(
        "/feed",
        request -> {
          internet.names.put("turncoat.test", PRIVATE);
          return Reply.redirect("http://turncoat.test:" + inside.port() + "/secret");
        });

    assertThatThrownBy(() -> internet.text("http://turncoat.test:" + outside.port() + "/feed"))
        .hasMessageContaining(REFUSAL);
    assertThat(inside.requests()).isEmpty();
  }

  @Test
  void redirectCannotLeadToAFile(@TempDir Path folder) throws IOException {
    String file = Files.writeString(folder.resolve("feed.xml"), "secret").toUri().toString();

    assertThatThrownBy(() -> internet.text(inside.serve("/feed", Reply.redirect(file))))
        .hasMessageContaining("not an http(s) URL");
  }

  @Test
  void proxyIsNeverAskedForAPrivateOrUnknownHostOnAStrangersWord() {
    internet.environment.put("http_proxy", inside.url(""));
    internet.names.put("intranet.test", PRIVATE);
    internet.names.put("cdn.test", PUBLIC);
    inside.serve("http://cdn.test/", "moved here");
    inside.serve("http://blog.test/1", Reply.redirect("http://intranet.test/"));
    inside.serve("http://blog.test/2", Reply.redirect("http://unknown.test/"));
    inside.serve("http://blog.test/3", Reply.redirect("http://cdn.test/"));

    assertThatThrownBy(() -> internet.text("http://blog.test/1")).hasMessageContaining(REFUSAL);
    assertThatThrownBy(() -> internet.text("http://blog.test/2"))
        .hasMessageContaining("may be private");
    assertThat(internet.text("http://blog.test/3")).isEqualTo("moved here");
    assertThat(inside.targets()).doesNotContain("http://intranet.test/", "http://unknown.test/");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "10.9.8.7",
        "100.100.0.1",
        "127.8.8.8",
        "169.254.7.7",
        "172.31.0.1",
        "192.168.1.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "fe80::1",
        "fd00::1",
        "ff02::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::7f00:1",
        "2002:a00:1::",
        "2001:0:1::1"
      })
  void reservedAddressIsNotPublic(String literal) throws UnknownHostException {
    assertThat(PublicAddresses.contain(InetAddress.getByName(literal))).isFalse();
  }

  @Test
  void mappedAddressFromANameServerIsJudgedByWhatItCarries() throws UnknownHostException {
    byte[] mapped = HexFormat.of().parseHex("00000000000000000000ffff7f000001");

    assertThat(PublicAddresses.contain(Inet6Address.getByAddress(null, mapped, 0))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"203.0.113.9", "172.32.0.1", "100.128.0.1", "2001:db8::1", "64:ff9b::cb00:7109"})
  void otherAddressIsPublic(String literal) throws UnknownHostException {
    assertThat(PublicAddresses.contain(InetAddress.getByName(literal))).isTrue();
  }
}
