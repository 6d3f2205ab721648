<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="frameaudit" tests="{{ entries.len() }}" failures="{{ self.count(1) }}" errors="{{ self.count(2) }}" skipped="{{ self.count(3) }}">
    {%- for entry in entries %}
    <testcase classname="frameaudit" name="{{ self::in_xml(entry.name) }}" time="{{ entry.elapsed.seconds() }}">
      {%- if let Some(error) = entry.error %}
      <error message="{{ self::in_xml(error) }}"/>
      {%- endif %}
      {%- if let Some(verdict) = entry.verdict %}
      {%- if entry.exit_code() == 1 %}
      <failure message="{{ self::summary(entry, verdict) }}">{% for finding in verdict.defects() %}{{ self::in_xml(&self::describe(finding)) }}
{% endfor %}{% for difference in verdict.listed_differences() %}changed {{ self::in_xml(&self::describe_difference(difference)) }}
{% endfor %}</failure>
      {%- else if entry.exit_code() == 3 %}
      <skipped message="{{ verdict.result() }}, {{ self::summary(entry, verdict) }}"/>
      {%- endif %}
      <system-out>{{ self::summary(entry, verdict) }}
{% for finding in verdict.findings %}{{ self::in_xml(&self::describe(finding)) }}
{% endfor %}{% for difference in verdict.listed_differences() %}changed {{ self::in_xml(&self::describe_difference(difference)) }}
{% endfor %}{% for warning in verdict.warnings %}remark: {{ self::in_xml(warning) }}
{% endfor %}</system-out>
      {%- endif %}
    </testcase>
    {%- endfor %}
  </testsuite>
</testsuites>

