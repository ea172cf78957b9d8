package io.feedberg;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.feedberg.run.EntryCounts;
import io.feedberg.run.RunRecord;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> LOWEST_FIRST =
      List.of(
          "bytes",
          "config",
          "storage",
          "source",
          "parse",
          "conform",
          "drift",
          "catalog",
          "table",
          "changelog",
          "state",
          "poll",
          "merge",
          "runlog",
          "maintenance",
          "run",
          "alert",
          "admin");
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.feedberg");

  /** The run log stores it, and library users know it by this name. */
  private static final DescribedPredicate<JavaClass> RUN_RECORD =
      JavaClass.Predicates.belongToAnyOf(RunRecord.class, EntryCounts.class);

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
          .dependOnClassesThat(
              JavaClass.Predicates.resideInAnyPackage(
                      packages(LOWEST_FIRST.subList(i, LOWEST_FIRST.size())))
                  .and(DescribedPredicate.not(RUN_RECORD)))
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
