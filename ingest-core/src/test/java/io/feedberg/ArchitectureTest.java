package io.feedberg;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> LOWEST_FIRST =
      List.of(
          "config",
          "storage",
          "source",
          "parse",
          "conform",
          "drift",
          "poll",
          "catalog",
          "table",
          "merge",
          "maintenance",
          "run",
          "admin");
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.feedberg");

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.feedberg." + name + "..").toArray(String[]::new);
  }

  @Test
  void packagesDependOneWay() {
    noClasses().should().resideOutsideOfPackages(packages(LOWEST_FIRST)).check(CORE);
    for (int i = 1; i < LOWEST_FIRST.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LOWEST_FIRST.subList(i - 1, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(LOWEST_FIRST.subList(i, LOWEST_FIRST.size())))
          .check(CORE);
    }
  }

  @Test
  void coreKnowsNeitherTheCommandLineNorSpark() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("picocli..", "org.apache.spark..", "org.apache.iceberg.relocated..")
        .check(CORE);
  }
}
