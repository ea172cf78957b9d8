package io.feedberg.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CausesTest {
  @Test
  void everyThreadThatMissesANativeLibraryNamesTheTemporaryFolder() {
    Throwable first = new UnsatisfiedLinkError("failed to map segment");
    Throwable later =
        new NoClassDefFoundError("Could not initialize class Zstd")
            .initCause(new ExceptionInInitializerError("Exception " + first));

    assertThat(Causes.oneLine(first)).contains("TMPDIR");
    assertThat(Causes.oneLine(later)).contains("TMPDIR");
  }
}
