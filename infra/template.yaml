AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: frameaudit, which audits each film that is uploaded

Parameters:
  Judge:
    Type: String
    Default: embedded
    AllowedValues: [embedded, anthropic, openai, bedrock, none]
    Description: Who looks at the frames. All but none need weights, which `make deploy` puts in place
  Model:
    Type: String
    Default: ""
    Description: A hosted judge's model. Empty for its default
  BaseUrl:
    Type: String
    Default: ""
    Description: A hosted judge's address. Empty for its vendor's
  BaseUrlJudge:
    Type: String
    Default: ""
    AllowedValues: ["", anthropic, openai, bedrock]
    Description: The judge that BaseUrl is for. Needed only if another judge has had the same address
  Price:
    Type: String
    Default: ""
    AllowedPattern: ([0-9.]+/[0-9.]+)?
    Description: Dollars per million tokens as IN/OUT. Empty for the built-in table
  AnthropicKeyArn:
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:(secretsmanager|ssm):.+)?
    Description: A secret or SSM parameter that holds the key and nothing else. The key must belong to one workspace
  OpenAiKeyArn:
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:(secretsmanager|ssm):.+)?
    Description: A secret or SSM parameter that holds the key and nothing else
  FailUnder:
    Type: Number
    Default: 80
    MinValue: 0
    MaxValue: 100
    Description: The pass mark
  ExistingFilmsBucket:
    Type: String
    Default: ""
    Description: A bucket of yours in this region, with EventBridge notifications on. Empty to make one
  ExistingFilmsPrefix:
    Type: String
    Default: ""
    Description: Only uploads under this prefix of that bucket are audited
  GraceSeconds:
    Type: Number
    Default: 30
    MinValue: 0
    MaxValue: 900
    Description: How long a film waits for its script, and a script for its film
  KeepDays:
    Type: String
    Default: "90"
    AllowedValues: ["30", "90", "365", "3650"]
    Description: How long audits are kept. Each film's latest is kept for good
  Concurrency:
    Type: String
    Default: "2"
    AllowedValues: ["2", "5", "10", "20", "50", "100", "200", "500", "1000"]
    Description: Invocations at once in each stage, for uploads. A scorer judges up to 4 frames. 2 fits a new account
  BulkConcurrency:
    Type: String
    Default: "2"
    AllowedValues: ["2", "5", "10", "20", "50", "100", "200", "500", "1000"]
    Description: The same for bulk jobs
  ScorerMemory:
    Type: Number
    Default: 0
    Description: In MB. 0 gives 3008 under the embedded judge, which is the most that a new account may have, and otherwise 512
  WebhookUrl:
    Type: String
    Default: ""
    NoEcho: true
    Description: Where each verdict is announced, besides EventBridge
  WebhookSecretArn:
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:(secretsmanager|ssm):.+)?
    Description: A secret or SSM parameter that holds the webhook's signing key
  AlarmTopicArn:
    Type: String
    Default: ""
    Description: An SNS topic for the alarms

Rules:
  WebhookIsSigned:
    RuleCondition: !Not [!Equals [!Ref WebhookUrl, ""]]
    Assertions: [{Assert: !Not [!Equals [!Ref WebhookSecretArn, ""]], AssertDescription: A webhook needs WebhookSecretArn}]
  AnthropicHasKey:
    RuleCondition: !And [!Equals [!Ref Judge, anthropic], !Equals [!Ref BaseUrl, ""]]
    Assertions: [{Assert: !Not [!Equals [!Ref AnthropicKeyArn, ""]], AssertDescription: This judge needs AnthropicKeyArn}]
  OpenAiHasKey:
    RuleCondition: !And [!Equals [!Ref Judge, openai], !Equals [!Ref BaseUrl, ""]]
    Assertions: [{Assert: !Not [!Equals [!Ref OpenAiKeyArn, ""]], AssertDescription: This judge needs OpenAiKeyArn}]

Mappings:
  # A verdict may cite frames that are 7 days old, from a bulk job that began 30 days before. Frames get 60 days more.
  Days:
    "30": {Verdicts: 30, Frames: 90}
    "90": {Verdicts: 90, Frames: 150}
    "365": {Verdicts: 365, Frames: 425}
    "3650": {Verdicts: 3650, Frames: 3710}
  # A parameter reaches a resource as text, which the emulator that tests this template does not convert.
  Counts:
    "2": {Number: 2}
    "5": {Number: 5}
    "10": {Number: 10}
    "20": {Number: 20}
    "50": {Number: 50}
    "100": {Number: 100}
    "200": {Number: 200}
    "500": {Number: 500}
    "1000": {Number: 1000}

Conditions:
  HasOwnBucket: !Equals [!Ref ExistingFilmsBucket, ""]
  HasExistingBucket: !Not [!Condition HasOwnBucket]
  HasAnthropicKey: !Not [!Equals [!Ref AnthropicKeyArn, ""]]
  HasOpenAiKey: !Not [!Equals [!Ref OpenAiKeyArn, ""]]
  HasWebhookSecret: !Not [!Equals [!Ref WebhookSecretArn, ""]]
  HasAlarmTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]
  HasScorerMemory: !Not [!Equals [!Ref ScorerMemory, "0"]]
  IsBedrock: !Equals [!Ref Judge, bedrock]
  IsEmbedded: !Equals [!Ref Judge, embedded]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]
    LoggingConfig: {LogGroup: !Ref Logs}
    Environment:
      Variables:
        FRAMEAUDIT_STACK: !Ref AWS::StackName
        FRAMEAUDIT_ADDRESSES: !GetAtt Addresses.Value
        FRAMEAUDIT_JUDGE: !Ref Judge
        FRAMEAUDIT_MODEL: !Ref Model
        FRAMEAUDIT_BASE_URL: !Ref BaseUrl
        FRAMEAUDIT_BASE_URL_JUDGE: !Ref BaseUrlJudge
        FRAMEAUDIT_PRICE: !Ref Price
        FRAMEAUDIT_ANTHROPIC_KEY_ARN: !Ref AnthropicKeyArn
        FRAMEAUDIT_OPENAI_KEY_ARN: !Ref OpenAiKeyArn
        FRAMEAUDIT_FAIL_UNDER: !Ref FailUnder
        FRAMEAUDIT_GRACE_SECONDS: !Ref GraceSeconds
        FRAMEAUDIT_WEBHOOK_URL: !Ref WebhookUrl
        FRAMEAUDIT_WEBHOOK_SECRET_ARN: !Ref WebhookSecretArn

Resources:
  # Buckets. Films and state are apart, so that output can never trigger an audit. Both outlive the stack.
  Films:
    Type: AWS::S3::Bucket
    Condition: HasOwnBucket
    DependsOn: UploadsMayQueue
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]
      NotificationConfiguration:
        # S3's suffix filters are case-sensitive, so the extractor filters.
        QueueConfigurations: [{Event: "s3:ObjectCreated:*", Queue: !GetAtt ExtractQueue.Arn}]
      LifecycleConfiguration:
        Rules: [{Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}]
  State:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, Prefix: audits/, ExpirationInDays: !FindInMap [Days, !Ref KeepDays, Verdicts]}
          - {Status: Enabled, Prefix: decoded/, ExpirationInDays: !FindInMap [Days, !Ref KeepDays, Verdicts]}
          - {Status: Enabled, Prefix: answers/, ExpirationInDays: !FindInMap [Days, !Ref KeepDays, Verdicts]}
          - {Status: Enabled, Prefix: stills/, ExpirationInDays: !FindInMap [Days, !Ref KeepDays, Frames]}
          - {Status: Enabled, Prefix: history/, ExpirationInDays: !FindInMap [Days, !Ref KeepDays, Frames]}
          - {Status: Enabled, Prefix: rescores/, ExpirationInDays: 30}
          - {Status: Enabled, Prefix: active/, ExpirationInDays: 30}
          - {Status: Enabled, Prefix: pairings/, ExpirationInDays: 7}
          - {Status: Enabled, Prefix: views/, ExpirationInDays: 1}
  FilmsNeedsTls:
    Type: AWS::S3::BucketPolicy
    Condition: HasOwnBucket
    Properties:
      Bucket: !Ref Films
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Films.Arn, !Sub "${Films.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}
  StateNeedsTls:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref State
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt State.Arn, !Sub "${State.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}
  Addresses:
    Type: AWS::SSM::Parameter
    Properties:
      Name: !Sub /frameaudit/${AWS::StackName}
      Description: Where the functions and `frameaudit stack` find this stack's parts
      Type: String
      Value: !Sub
        - '{"films_bucket": "${Bucket}", "state_bucket": "${State}", "dead_letters_url": "${DeadLetters}", "api_url": "${HttpApi.ApiEndpoint}", "judge": "${Judge}", "concurrency": ${Concurrency}, "bulk_concurrency": ${BulkConcurrency}}'
        - Bucket: !If [HasOwnBucket, !Ref Films, !Ref ExistingFilmsBucket]

  # Queues. The code finds each by its name. A message is hidden for six times its function's timeout.
  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-dead-letters
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true
  ExtractQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-extract
      VisibilityTimeout: 5400
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 10}
  BulkExtractQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-bulk-extract
      VisibilityTimeout: 5400
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 10}
  ScoreQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-score
      VisibilityTimeout: 1800
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 10}
  BulkScoreQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-bulk-score
      VisibilityTimeout: 1800
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 10}
  CollectQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-collect
      VisibilityTimeout: 1800
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 10}
  BulkCollectQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-bulk-collect
      VisibilityTimeout: 1800
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 10}
  UploadsMayQueue:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref ExtractQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: !If [HasOwnBucket, s3.amazonaws.com, events.amazonaws.com]}
            Action: sqs:SendMessage
            Resource: !GetAtt ExtractQueue.Arn
            Condition: !If
              - HasOwnBucket
              - StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}
              - ArnEquals: {aws:SourceArn: !GetAtt ExistingBucketUploads.Arn}
  ExistingBucketUploads:
    Type: AWS::Events::Rule
    Condition: HasExistingBucket
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created]
        detail: {bucket: {name: [!Ref ExistingFilmsBucket]}, object: {key: [prefix: !Ref ExistingFilmsPrefix]}}
      Targets: [{Id: extract, Arn: !GetAtt ExtractQueue.Arn}]
  ExtractFeed:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Extractor
      EventSourceArn: !GetAtt ExtractQueue.Arn
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !FindInMap [Counts, !Ref Concurrency, Number]}
  BulkExtractFeed:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Extractor
      EventSourceArn: !GetAtt BulkExtractQueue.Arn
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !FindInMap [Counts, !Ref BulkConcurrency, Number]}
  ScoreFeed:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Scorer
      EventSourceArn: !GetAtt ScoreQueue.Arn
      BatchSize: 4
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !FindInMap [Counts, !Ref Concurrency, Number]}
  BulkScoreFeed:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Scorer
      EventSourceArn: !GetAtt BulkScoreQueue.Arn
      BatchSize: 4
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !FindInMap [Counts, !Ref BulkConcurrency, Number]}
  CollectFeed:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Collector
      EventSourceArn: !GetAtt CollectQueue.Arn
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !FindInMap [Counts, !Ref Concurrency, Number]}
  BulkCollectFeed:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Collector
      EventSourceArn: !GetAtt BulkCollectQueue.Arn
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !FindInMap [Counts, !Ref BulkConcurrency, Number]}

  # What several roles share.
  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /frameaudit/${AWS::StackName}
      RetentionInDays: 30
  MayRun:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
          # Without this, S3 answers 403 for a key that is absent.
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt State.Arn}
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${State.Arn}/base-urls/*"}
  MayListFilms:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !Sub
              - arn:${AWS::Partition}:s3:::${Bucket}
              - Bucket: !If [HasOwnBucket, !Ref Films, !Ref ExistingFilmsBucket]
  MayReadFilms:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub
              - arn:${AWS::Partition}:s3:::${Bucket}/*
              - Bucket: !If [HasOwnBucket, !Ref Films, !Ref ExistingFilmsBucket]
          # For a bucket under a customer's KMS key. The key's own policy must let the account's roles use it.
          - !If
            - HasExistingBucket
            - Effect: Allow
              Action: kms:Decrypt
              Resource: "*"
              Condition:
                StringEquals: {kms:ViaService: !Sub "s3.${AWS::Region}.${AWS::URLSuffix}"}
                StringLike:
                  kms:EncryptionContext:aws:s3:arn:
                    - !Sub arn:${AWS::Partition}:s3:::${ExistingFilmsBucket}
                    - !Sub arn:${AWS::Partition}:s3:::${ExistingFilmsBucket}/*
            - !Ref AWS::NoValue
  MayCallModels:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: bedrock:InvokeModel
            Resource:
              - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:*inference-profile/*
          # Anthropic's models are Marketplace products, to which an account's first call subscribes.
          - !If
            - IsBedrock
            - Effect: Allow
              Action: [aws-marketplace:Subscribe, aws-marketplace:ViewSubscriptions]
              Resource: "*"
              Condition: {StringEquals: {aws:CalledViaLast: bedrock.amazonaws.com}}
            - !Ref AWS::NoValue
          - !If
            - HasAnthropicKey
            - {Effect: Allow, Action: [secretsmanager:GetSecretValue, ssm:GetParameter], Resource: !Ref AnthropicKeyArn}
            - !Ref AWS::NoValue
          - !If
            - HasOpenAiKey
            - {Effect: Allow, Action: [secretsmanager:GetSecretValue, ssm:GetParameter], Resource: !Ref OpenAiKeyArn}
            - !Ref AWS::NoValue
  MayPublish:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${State.Arn}/latest/*"}
          - {Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${State.Arn}/open/*"}
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${State.Arn}/history/*"}
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: [!Sub "${State.Arn}/kept/*", !Sub "${State.Arn}/index/*"]
          - {Effect: Allow, Action: sqs:SendMessage*, Resource: !GetAtt CollectQueue.Arn}
          - Effect: Allow
            Action: events:PutEvents
            Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default
          - !If
            - HasWebhookSecret
            - {Effect: Allow, Action: [secretsmanager:GetSecretValue, ssm:GetParameter], Resource: !Ref WebhookSecretArn}
            - !Ref AWS::NoValue

  # Functions.
  Extractor:
    Type: AWS::Serverless::Function
    Properties:
      Description: Turns an upload into frames
      CodeUri: ../target/zips/extractor.zip
      MemorySize: 3008
      Timeout: 900
      EphemeralStorage: {Size: 10240}
      Role: !GetAtt ExtractorRole.Arn
  ExtractorRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref MayRun, !Ref MayListFilms, !Ref MayReadFilms, !Ref MayPublish]
      Policies:
        - PolicyName: work
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${State.Arn}/audits/*
                  - !Sub ${State.Arn}/stills/*
                  - !Sub ${State.Arn}/decoded/*
                  - !Sub ${State.Arn}/pairings/*
                  - !Sub ${State.Arn}/open/*
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${State.Arn}/answers/*
                  - !Sub ${State.Arn}/rescores/*
                  - !Sub ${State.Arn}/models/*
              - Effect: Allow
                Action: s3:DeleteObject
                Resource:
                  - !Sub ${State.Arn}/decoded/*
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
                Resource: [!GetAtt ExtractQueue.Arn, !GetAtt BulkExtractQueue.Arn]
              - Effect: Allow
                Action: sqs:SendMessage*
                Resource:
                  - !GetAtt ExtractQueue.Arn
                  - !GetAtt ScoreQueue.Arn
                  - !GetAtt CollectQueue.Arn
                  - !GetAtt BulkExtractQueue.Arn
                  - !GetAtt BulkScoreQueue.Arn
                  - !GetAtt BulkCollectQueue.Arn

  Scorer:
    Type: AWS::Serverless::Function
    Properties:
      Description: Judges one frame for each message
      CodeUri: ../target/zips/scorer.zip
      MemorySize: !If [HasScorerMemory, !Ref ScorerMemory, !If [IsEmbedded, 3008, 512]]
      Timeout: 300
      EphemeralStorage: {Size: 2048}
      Role: !GetAtt ScorerRole.Arn
  ScorerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref MayRun, !Ref MayCallModels]
      Policies:
        - PolicyName: work
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${State.Arn}/audits/*
                  - !Sub ${State.Arn}/answers/*
                  - !Sub ${State.Arn}/pauses/*
                  - !Sub ${State.Arn}/rescores/*/least-hold.json
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${State.Arn}/stills/*
                  - !Sub ${State.Arn}/models/*
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
                Resource: [!GetAtt ScoreQueue.Arn, !GetAtt BulkScoreQueue.Arn]
              - Effect: Allow
                Action: sqs:SendMessage*
                Resource:
                  - !GetAtt CollectQueue.Arn
                  - !GetAtt BulkCollectQueue.Arn

  Collector:
    Type: AWS::Serverless::Function
    Properties:
      Description: Runs the repeat pass and writes the verdict
      CodeUri: ../target/zips/collector.zip
      MemorySize: 1769
      Timeout: 300
      Role: !GetAtt CollectorRole.Arn
  CollectorRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref MayRun, !Ref MayListFilms, !Ref MayReadFilms, !Ref MayCallModels, !Ref MayPublish]
      Policies:
        - PolicyName: work
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${State.Arn}/audits/*
                  - !Sub ${State.Arn}/answers/*
                  - !Sub ${State.Arn}/pauses/*
                  - !Sub ${State.Arn}/rescores/*/least-hold.json
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${State.Arn}/stills/*
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
                Resource: [!GetAtt CollectQueue.Arn, !GetAtt BulkCollectQueue.Arn]
              - Effect: Allow
                Action: sqs:SendMessage*
                Resource:
                  - !GetAtt ExtractQueue.Arn

  Scheduler:
    Type: AWS::Serverless::Function
    Properties:
      Description: Closes overdue audits and moves bulk jobs on
      CodeUri: ../target/zips/scheduler.zip
      MemorySize: 1024
      Timeout: 900
      Events:
        EveryMinute: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}
      Role: !GetAtt SchedulerRole.Arn
  SchedulerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref MayRun, !Ref MayListFilms, !Ref MayReadFilms, !Ref MayPublish]
      Policies:
        - PolicyName: work
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${State.Arn}/audits/*
                  - !Sub ${State.Arn}/open/*
                  - !Sub ${State.Arn}/rescores/*
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${State.Arn}/stills/*
                  - !Sub ${State.Arn}/pauses/*
              - Effect: Allow
                Action: s3:DeleteObject
                Resource:
                  - !Sub ${State.Arn}/active/*
              - Effect: Allow
                Action: [sqs:SendMessage*, sqs:GetQueueAttributes]
                Resource:
                  - !GetAtt ExtractQueue.Arn
                  - !GetAtt ScoreQueue.Arn
                  - !GetAtt CollectQueue.Arn
                  - !GetAtt BulkExtractQueue.Arn
                  - !GetAtt BulkScoreQueue.Arn
                  - !GetAtt BulkCollectQueue.Arn

  Api:
    Type: AWS::Serverless::Function
    Properties:
      Description: Answers the HTTP API
      CodeUri: ../target/zips/api.zip
      MemorySize: 512
      Timeout: 29
      Role: !GetAtt ApiRole.Arn
  ApiRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref MayRun, !Ref MayListFilms, !Ref MayReadFilms]
      Policies:
        - PolicyName: work
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${State.Arn}/audits/*
                  - !Sub ${State.Arn}/open/*
                  - !Sub ${State.Arn}/rescores/*
                  - !Sub ${State.Arn}/active/*
                  - !Sub ${State.Arn}/views/*
                  - !Sub ${State.Arn}/history/*
                  - !Sub ${State.Arn}/index/*
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${State.Arn}/stills/*
                  - !Sub ${State.Arn}/latest/*
                  - !Sub ${State.Arn}/kept/*
                  - !Sub ${State.Arn}/pauses/*
              # For forgetting a film.
              - Effect: Allow
                Action: s3:DeleteObject
                Resource:
                  - !Sub ${State.Arn}/audits/*
                  - !Sub ${State.Arn}/open/*
                  - !Sub ${State.Arn}/views/*
                  - !Sub ${State.Arn}/history/*
                  - !Sub ${State.Arn}/index/*
                  - !Sub ${State.Arn}/stills/*
                  - !Sub ${State.Arn}/latest/*
                  - !Sub ${State.Arn}/kept/*
              - Effect: Allow
                Action: sqs:SendMessage*
                Resource:
                  - !GetAtt ExtractQueue.Arn
                  - !GetAtt CollectQueue.Arn
                  - !GetAtt BulkCollectQueue.Arn

  # The HTTP API. Every route needs a signature.
  HttpApi:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP
  Stage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref HttpApi
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings: {ThrottlingRateLimit: 50, ThrottlingBurstLimit: 100}
  Integration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref HttpApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt Api.Arn
      PayloadFormatVersion: "2.0"
  GatewayMayInvoke:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref Api
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${HttpApi}/*
  PostAudit:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: POST /audits
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  GetAudits:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: GET /audits
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  GetAudit:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: GET /audits/{id}
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  DeleteAudit:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: DELETE /audits/{id}
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  GetVerdicts:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: GET /verdicts
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  DeleteVerdictByQuery:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: DELETE /verdicts
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  DeleteVerdict:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: DELETE /verdicts/{key+}
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  GetVerdict:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: GET /verdicts/{key+}
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  PostRescore:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: POST /rescores
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  GetRescores:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: GET /rescores
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  GetRescore:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: GET /rescores/{id}
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  PatchRescore:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: PATCH /rescores/{id}
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}
  DeleteRescore:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: DELETE /rescores/{id}
      AuthorizationType: AWS_IAM
      Target: !Sub integrations/${Integration}

  # Alarms.
  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Messages or webhooks failed too often. See `frameaudit stack stuck`
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]
  ProviderStoppedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The judge answers nothing. Check its key, its spend limit or its weights
      Namespace: frameaudit
      MetricName: ProviderStopped
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]
  OverdueAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Audits have been open for over 20 minutes
      Namespace: frameaudit
      MetricName: OverdueAudits
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]
  UnjudgedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Audits leave more than one frame unjudged on average
      Namespace: frameaudit
      MetricName: UnjudgedFrames
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Average
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]
  SchedulerAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The scheduler keeps failing, so nothing overdue is closed
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref Scheduler}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 2
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]
  # The account's limit throttles every function alike, and these two run the most.
  ExtractorThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The account runs too many functions at once, so audits wait. See `frameaudit stack check`
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{Name: FunctionName, Value: !Ref Extractor}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]
  ScorerThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The account runs too many functions at once, so audits wait. See `frameaudit stack check`
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{Name: FunctionName, Value: !Ref Scorer}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]

Outputs:
  FilmsBucket:
    Description: Upload films and their scripts here
    Value: !If [HasOwnBucket, !Ref Films, !Ref ExistingFilmsBucket]
  StateBucket:
    Description: Verdicts, reports and frames
    Value: !Ref State
  ApiUrl:
    Value: !GetAtt HttpApi.ApiEndpoint
  SchedulerName:
    Value: !Ref Scheduler
